/** Writes profiles whose figures are known. */
import { write } from "./events.js";

export const writeText = (folder, name, text) => write(folder, name, Buffer.from(text));

export const writeTrace = (folder, run, traceEvents, name = "host_1", header = {}) =>
  writeText(folder, `${run}/${name}.pt.trace.json`, JSON.stringify({ ...header, traceEvents }));

export const onHost = (cat, name, ts, dur, args) => ({
  ph: "X",
  cat,
  name,
  pid: 9,
  tid: 9,
  ts,
  dur,
  args,
});
export const onGpu = (name, ts, dur, cat = "kernel") => ({
  ph: "X",
  cat,
  name,
  pid: 0,
  tid: 7,
  ts,
  dur,
});

/** Three steps, in each of which the parts follow one another for so many microseconds. */
export function trainingSteps({ input = 0, host = 0, compute = 0, communication = 0 }) {
  const length = input + host + compute + communication;
  return [0, 1, 2].flatMap((step) => {
    const start = 1.7e15 + step * length;
    return [
      onHost("user_annotation", `ProfilerStep#${step}`, start, length),
      onHost("user_annotation", "enumerate(DataLoader)#_Iter.__next__", start, input),
      onHost("cpu_op", "aten::mm", start + input, host, { "Input Dims": [[8, step]] }),
      onGpu("gemm", start + input + host, compute),
      onGpu("ncclDevKernel_AllReduce", start + length - communication, communication),
    ].filter(({ dur }) => dur);
  });
}

const lines = (rows) => `${rows.map((row) => row.join(",")).join("\n")}\n`;

/** Model 1 has one iteration; model 11 has ten, the first with a Data Aug Bound of seconds. */
export const ASCEND = {
  "step_trace_0_11_1.csv": lines([
    [
      "Device_id,Iteration ID,FP Start(us),BP End(us),Iteration End(us),Iteration Time(us),FP to BP Time(us),Iteration Refresh(us),Data Aug Bound(us),Model ID,Reduce Start(us),Reduce Duration(us),Reduce Start(us),Reduce Duration(us)",
    ],
    [0, 1, "N/A", "N/A", "100.5\t", 50.25, "N/A", "N/A", "N/A", 1],
    ...Array.from({ length: 10 }, (_, i) => [
      0,
      i + 1,
      1,
      2,
      3,
      i ? 1551.622 : 1748.23,
      306.372,
      913.217,
      i ? 332.033 : 3792445.382,
      11,
      1,
      "18446744073709551",
      2,
      800.5,
    ]),
  ]),
  "op_summary_0_11_1.csv": lines([
    [
      "Device_id,Model Name,Model ID,Stream ID,Infer ID,Op Name,OP Type,Task Type,Task Start Time(us),Task Duration(us),Input Shapes",
    ],
    [0, "init", 1, 2, 1, "fill", "Fill", "AI_CPU", "1736408883704000.125\t", 40.5, "N/A"],
    ...[1, 2, 3].flatMap((i) => [
      [
        0,
        "net",
        11,
        2,
        i,
        "fc1/mm",
        "MatMul",
        "AI_CORE",
        `173640888371${i}000.125\t`,
        i > 1 ? 100.25 : 9000.5,
        '"""8,16;16,4"""',
      ],
      [
        0,
        "net",
        11,
        2,
        i,
        "fc2/mm",
        "MatMul",
        "AI_CORE",
        `"173640888371${i}200.5\t"`,
        150 + i,
        '"""8,4;4,2"""',
      ],
    ]),
  ]),
  "op_statistic_0_11_1.csv": lines([
    [
      "Device_id,Model Name,OP Type,Core Type,Count,Total Time(us),Min Time(us),Avg Time(us),Max Time(us),Ratio(%)",
    ],
    [0, "init", "Fill", "AI_CPU", 1, 40.5, 40.5, 40.5, 40.5, 100],
    [0, "net", "MatMul", "AI_CORE", 6, 9657, 100.25, 1609.5, 9000.5, 99.9],
    [0, "net", "Cast", "AI_CPU", 2, 7.5, 3.25, 3.75, 4.25, 0.1],
  ]),
};

export function writeAscend(folder, run, resave = (text) => text) {
  for (const [name, text] of Object.entries(ASCEND))
    writeText(folder, `${run}/${name}`, resave(text));
}
