"""Writes seeded profiles in the layouts of Kineto and of Ascend's msprof."""

import random


def write_trace(path, size=500_000_000):
    draw = random.Random(1)
    kernels = [f"void at::native::vectorized_elementwise_kernel<{n}, at::native::Functor{n}<float>, char*>(int)" for n in range(200)]

    def span(category, name, pid, tid, start, duration, args):
        return (
            f'  {{\n    "ph": "X", "cat": "{category}", "name": "{name}", "pid": {pid}, "tid": {tid},\n'
            f'    "ts": {start:.3f}, "dur": {duration:.3f},\n    "args": {{\n      {args}\n    }}\n  }},\n'
        )

    with open(path, "w") as file:
        file.write('{\n  "schemaVersion": 1,\n  "traceEvents": [\n')
        now, serial, step = 4.2e12, 0, 0
        while file.tell() < size:
            start, parts = now, [span("user_annotation", "enumerate(DataLoader)#_Iter.__next__", 9, 9, now, 900, "")]
            now += 1000
            for _ in range(5000):
                serial, kind, took = serial + 1, draw.randrange(200), draw.uniform(12, 40)
                ids = f'"External id": {serial}, "correlation": {serial}'
                parts += [
                    span("cpu_op", f"aten::op{kind}", 9, 9, now, took, f'{ids}, "Input Dims": [[{kind}, {draw.randrange(99)}], []]'),
                    span("cuda_runtime", "cudaLaunchKernel", 9, 9, now + 2, 8, f'{ids}, "cbid": 211'),
                    span("kernel", kernels[kind], 0, 7, now + 11, took * 0.8, f'{ids}, "device": 0, "stream": 7, "grid": [64, 1, 1]'),
                    f'  {{\n    "ph": "f", "id": {serial}, "pid": 0, "tid": 7, "ts": {now:.3f},\n    "cat": "ac2g", "name": "ac2g"\n  }},\n',
                ]
                now += took + 1
            step += 1
            file.write(span("user_annotation", f"ProfilerStep#{step}", 9, 9, start, now - start, "") + "".join(parts))
        file.write("  {}\n  ]\n}\n")


def write_op_summary(path, rows=1_000_000):
    draw = random.Random(1)
    counters = ",".join(f"aic_{n}_time(us),aic_{n}_ratio" for n in ("mac", "scalar", "mte1", "mte2", "fixpipe"))
    with open(path, "w") as file:
        file.write(
            "Device_id,Model Name,Model ID,Task ID,Stream ID,Infer ID,Op Name,OP Type,OP State,Task Type,Task Start Time(us),"
            f"Task Duration(us),Task Wait Time(us),Block Dim,Input Shapes,Input Data Types,Output Shapes,{counters}\n"
        )
        now = 1736408883704643212
        for row in range(rows):
            op, took = row % 5000, draw.uniform(2, 300)
            file.write(
                f"0,net,11,{op},{op % 3},{row // 5000 + 1},Default/net/layer{op}/Op{op % 60},Op{op % 60},static,AI_CORE,"
                f'{now // 1000}.{now % 1000:03}\t,{took:.3f},{draw.random():.3f},32,"""32,{op},224;64""",FLOAT;FLOAT,"""32,{op}""",'
                + ",".join(f"{draw.random():.3f}" for _ in range(10))
                + "\n"
            )
            now += int(took * 1100)
