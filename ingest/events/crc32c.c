#include "ingest/events/crc32c.h"

#include <pthread.h>

static const uint32_t POLYNOMIAL = 0x82f63b78;

/* Written once, under `tables_once`. */
static uint32_t byte_table[256];
static uint32_t lane_table[4][256]; /* What a lane of zeros makes of each byte of the state. */
static pthread_once_t tables_once = PTHREAD_ONCE_INIT;

static uint32_t add_byte(uint32_t state, uint8_t byte)
{
    return byte_table[(state ^ byte) & 0xff] ^ state >> 8;
}

static void fill_tables(void)
{
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t state = byte;
        for (int bit = 0; bit < 8; bit++)
            state = state >> 1 ^ (state & 1 ? POLYNOMIAL : 0);
        byte_table[byte] = state;
    }
    /* The CRC is linear, so each bit of the state can be carried through on its own. */
    for (unsigned bit = 0; bit < 32; bit++) {
        uint32_t state = 1U << bit;
        for (int i = 0; i < CRC32C_LANE_BYTES; i++)
            state = add_byte(state, 0);
        for (unsigned byte = 0; byte < 256; byte++)
            if (byte >> bit % 8 & 1)
                lane_table[bit / 8][byte] ^= state;
    }
}

uint32_t crc32c_portable(const uint8_t *bytes, size_t size)
{
    pthread_once(&tables_once, fill_tables);
    uint32_t state = UINT32_MAX;
    for (size_t i = 0; i < size; i++)
        state = add_byte(state, bytes[i]);
    return ~state;
}

static uint64_t skip_lane(uint64_t state)
{
    return lane_table[0][state & 0xff] ^ lane_table[1][state >> 8 & 0xff] ^
           lane_table[2][state >> 16 & 0xff] ^ lane_table[3][state >> 24 & 0xff];
}

/* The instruction takes three cycles but can start every cycle, so three lanes run at once. */
uint32_t crc32c_interleaved(const uint8_t *bytes, size_t size)
{
    pthread_once(&tables_once, fill_tables);
    uint64_t first = UINT32_MAX;
    for (; size >= CRC32C_STRIDE_BYTES; bytes += CRC32C_STRIDE_BYTES, size -= CRC32C_STRIDE_BYTES) {
        uint64_t second = 0, third = 0;
        for (const uint8_t *at = bytes; at < bytes + CRC32C_LANE_BYTES; at += 8) {
            first = crc32c_add_word(first, at);
            second = crc32c_add_word(second, at + CRC32C_LANE_BYTES);
            third = crc32c_add_word(third, at + CRC32C_LANE_BYTES + CRC32C_LANE_BYTES);
        }
        first = skip_lane(skip_lane(first) ^ second) ^ third;
    }
    return crc32c_finish(first, bytes, size);
}
