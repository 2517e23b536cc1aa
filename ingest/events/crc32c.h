/* CRC-32C, by the CPU's instruction where there is one. The short path is inline, because most
 * records are under 100 bytes and a call for each would show in the load time. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

uint32_t crc32c_portable(const uint8_t *bytes, size_t size);

#if defined(__x86_64__)
static inline bool crc32c_has_instruction(void)
{
    return __builtin_cpu_supports("sse4.2");
}
#define CRC32C_WORD "crc32q %q1, %q0"
#define CRC32C_HALF_WORD "crc32l %k1, %k0"
#define CRC32C_BYTE "crc32b %b1, %k0"
#elif defined(__aarch64__)
#include <sys/auxv.h>
static inline bool crc32c_has_instruction(void)
{
    return getauxval(AT_HWCAP) & HWCAP_CRC32;
}
#define CRC32C_WORD ".arch_extension crc\n crc32cx %w0, %w0, %x1"
#define CRC32C_HALF_WORD ".arch_extension crc\n crc32cw %w0, %w0, %w1"
#define CRC32C_BYTE ".arch_extension crc\n crc32cb %w0, %w0, %w1"
#else
#error "tbserve supports x86-64 and arm64"
#endif

static inline uint64_t crc32c_add_word(uint64_t state, const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    __asm__ volatile(CRC32C_WORD : "+r"(state) : "r"(word));
    return state;
}

static inline uint32_t crc32c_finish(uint64_t state, const uint8_t *bytes, size_t size)
{
    for (; size >= 8; bytes += 8, size -= 8)
        state = crc32c_add_word(state, bytes);
    if (size >= 4) {
        uint32_t half_word;
        memcpy(&half_word, bytes, sizeof half_word);
        __asm__ volatile(CRC32C_HALF_WORD : "+r"(state) : "r"(half_word));
        bytes += 4;
        size -= 4;
    }
    for (; size; bytes++, size--)
        __asm__ volatile(CRC32C_BYTE : "+r"(state) : "r"(*bytes));
    return ~(uint32_t)state;
}

enum {
    CRC32C_LANE_BYTES = 1024,
    CRC32C_STRIDE_BYTES = 3 * CRC32C_LANE_BYTES,
};

/* Needs the instruction. */
uint32_t crc32c_interleaved(const uint8_t *bytes, size_t size);

static inline uint32_t crc32c(const uint8_t *bytes, size_t size)
{
    if (!crc32c_has_instruction())
        return crc32c_portable(bytes, size);
    if (size >= CRC32C_STRIDE_BYTES)
        return crc32c_interleaved(bytes, size);
    return crc32c_finish(UINT32_MAX, bytes, size);
}

/* The form in which event files store a checksum. */
static inline uint32_t crc32c_masked(const uint8_t *bytes, size_t size)
{
    uint32_t crc = crc32c(bytes, size);
    return (crc >> 15 | crc << 17) + 0xa282ead8U;
}
