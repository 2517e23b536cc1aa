# Served at /api/v1/openapi.json, with the anchors expanded.
openapi: 3.1.0
info:
  title: tbserve
  version: "1"
  description: The data in TensorBoard logs. TensorBoard's own /data routes are not described here. Any answer that --max_memory has cut short also has a member or column named incomplete.
  license: { name: Apache-2.0, identifier: Apache-2.0 }
servers: [{ url: ../.. }]
security: [{}, { bearer: [] }, { query: [] }]

components:
  securitySchemes:
    bearer: { type: http, scheme: bearer }
    query: { type: apiKey, in: query, name: token }

  parameters:
    partial: &partial { name: partial, in: query, schema: &flag { type: boolean }, description: Do not wait for the first load; unknown names select nothing. }
    run: &run { name: run, in: query, schema: &texts { type: array, items: &text { type: string } }, description: Exact run names. }
    tag: &tag { name: tag, in: query, schema: *texts, description: Exact tags. }
    run_regex: &run_regex { name: run_regex, in: query, schema: *text, description: A PCRE2 pattern to search run names for. }
    tag_regex: &tag_regex { name: tag_regex, in: query, schema: *text, description: A PCRE2 pattern to search tags for. }
    step_min: &step_min { name: step_min, in: query, schema: &integer { type: integer }, description: The lowest step. }
    step_max: &step_max { name: step_max, in: query, schema: *integer, description: The highest step. }
    superseded: &superseded { name: superseded, in: query, schema: *flag, description: Include points that a restart superseded. }
    format: &format { name: format, in: query, schema: { enum: [json, csv], default: json } }
    x: &x { name: x, in: query, schema: { enum: [step, relative, wall_time, order, auto], default: step }, description: The x axis. }
    x_tag: &x_tag { name: x_tag, in: query, schema: *text, description: Use this tag's values as the x axis. }
    x_scale: &x_scale { name: x_scale, in: query, schema: { enum: [linear, log], default: linear }, description: How buckets are spaced. }
    x_min: &x_min { name: x_min, in: query, schema: &number { type: number } }
    x_max: &x_max { name: x_max, in: query, schema: *number }
    buckets: &buckets { name: buckets, in: query, schema: { type: integer, minimum: 1, maximum: 100000 }, description: 500 by default for chart; none for aggregate. }
    exact: &exact { name: exact, in: query, schema: { type: integer, minimum: 0, maximum: 100000 }, description: Do not bucket series with at most this many points. Equals buckets by default. }
    digits: &digits { name: digits, in: query, schema: { type: integer, minimum: 1, maximum: 15 }, description: "Round to this many significant digits, bands outward." }

  requestBodies:
    parameters: &body
      description: The same parameters, for selections too long for a URL.
      content:
        application/json: { schema: { type: object } }
        application/x-www-form-urlencoded: { schema: { type: object } }

  responses:
    error: &error
      description: 400 for a bad parameter, 401 without the token, 404 for an unknown name, 422 for a profile that cannot be read, 503 for a stuck first load.
      content:
        application/json:
          schema: { type: object, required: [error], properties: { error: *text } }

  schemas:
    float: &float
      anyOf: [*number, { enum: [NaN, Infinity, -Infinity] }]
    floats: &floats { type: array, items: *float }
    integers: &integers { type: array, items: *integer }
    buckets:
      type: object
      required: [exact, unplaced, x, min, max, mean, count]
      properties:
        exact: { type: boolean, description: Each entry is one point. }
        unplaced: { type: integer, description: Points without a place on the axis. }
        x: { type: array, items: *number }
        min: *floats
        max: *floats
        mean: *floats
        count: *integers
        step: *integers
        wall_time: *floats
        nan: *integers
        pos_inf: *integers
        neg_inf: *integers

paths:
  /api/v1/status:
    parameters: [*partial]
    get:
      summary: What is held, and how far the first load is. Never waits.
      responses:
        default: *error
        "200":
          description: The status.
          content:
            application/json:
              schema:
                type: object
                required: [loading, runs, series, points, bytes_loaded, bytes_total, host, logdir, version]
                properties: { loading: *flag, incomplete: *flag, kinds: *texts, runs: *integer, series: *integer, points: *integer, bytes_loaded: *integer, bytes_total: *integer, memory_bytes: *integer, host: *text, logdir: *text, title: *text, version: *text }

  /api/v1/diagnosis:
    parameters: [*partial, { name: run, in: query, schema: *text, description: Only this run's findings. }]
    get:
      summary: What is missing, skipped or hidden, and the fix. Never waits.
      responses:
        default: *error
        "200":
          description: One finding for each cause, the gravest first.
          content:
            application/json:
              schema:
                type: object
                required: [findings]
                properties:
                  findings:
                    type: array
                    items:
                      type: object
                      required: [code, severity, run, path, message, fix, count, runs]
                      properties: { code: *text, severity: { enum: [error, warning, note] }, run: &text_or_null { type: [string, "null"] }, path: *text_or_null, message: *text, fix: *text, count: *integer, runs: *texts }

  /api/v1/events:
    parameters: []
    get:
      summary: Server-sent notices of which runs and tags have changed.
      responses:
        default: *error
        "200": { description: An endless stream., content: { text/event-stream: { schema: *text } } }

  /api/v1/runs:
    parameters: [*partial, *run, *run_regex]
    get:
      summary: The runs, in natural order.
      responses: &runs
        default: *error
        "200":
          description: The selected runs.
          content:
            application/json:
              schema:
                type: object
                required: [runs]
                properties:
                  runs:
                    type: array
                    items:
                      type: object
                      required: [run, series, points, start, modified, last_step]
                      properties: { run: *text, record_of: { type: string, description: The run whose add_hparams made this one. }, incomplete: *flag, series: *integer, points: *integer, start: &number_or_null { type: [number, "null"] }, modified: *number, last_step: &step_or_null { type: [integer, "null"] } }
    post: { requestBody: *body, responses: *runs }

  /api/v1/tags:
    parameters: [*partial, *run, *run_regex, *tag, *tag_regex]
    get:
      summary: The scalar tags, each once, in natural order.
      responses: &tags
        default: *error
        "200":
          description: Each tag, how many selected runs have it, and a guess at which values are best.
          content:
            application/json:
              schema:
                type: object
                required: [tags]
                properties:
                  tags:
                    type: array
                    items: { type: object, required: [tag, runs, goal], properties: { tag: *text, runs: *integer, goal: { enum: [min, max] } } }
    post: { requestBody: *body, responses: *tags }

  /api/v1/scalars:
    parameters: [*partial, *run, *run_regex, *tag, *tag_regex, *step_min, *step_max, *superseded, *format,
      { name: layout, in: query, schema: { enum: [long, wide], default: long }, description: wide gives a CSV column to each tag. },
      { name: cursor, in: query, schema: *text, description: "Empty at first, then the last answer's cursor." }]
    get:
      summary: Every selected point, exactly.
      responses: &scalars
        default: *error
        "200":
          description: The points. CSV counts the superseded ones in X-Superseded-Points.
          content:
            text/csv: { schema: *text }
            application/json:
              schema:
                type: object
                required: [series]
                properties:
                  cursor: *text
                  reset: *flag
                  removed: { type: array, items: { type: object, properties: { run: *text, tag: *text } } }
                  series:
                    type: array
                    items:
                      type: object
                      required: [run, tag, superseded, step, wall_time, value]
                      properties: { run: *text, tag: *text, rewritten: *flag, superseded: { anyOf: [*integer, { type: array, items: *flag }] }, step: *integers, wall_time: *floats, value: *floats }
    post: { requestBody: *body, responses: *scalars }

  /api/v1/summary:
    parameters: [*partial, *run, *run_regex, *tag, *tag_regex, *step_min, *step_max, *superseded, *format]
    get:
      summary: Last, least, greatest and mean of each series.
      responses: &summary
        default: *error
        "200":
          description: min, max and mean cover the finite values, and are null without any.
          content:
            text/csv: { schema: *text }
            application/json:
              schema:
                type: object
                required: [series]
                properties:
                  series:
                    type: array
                    items:
                      type: object
                      required: [run, tag, count, last, last_step, min, min_step, max, max_step, mean]
                      properties: { run: *text, tag: *text, count: *integer, last: &float_or_null { anyOf: [*float, { type: "null" }] }, last_step: *step_or_null, last_wall_time: *float_or_null, min: *number_or_null, min_step: *step_or_null, max: *number_or_null, max_step: *step_or_null, mean: *number_or_null, nan: *integer, pos_inf: *integer, neg_inf: *integer, superseded: *integer }
    post: { requestBody: *body, responses: *summary }

  /api/v1/chart:
    parameters: [*partial, *run, *run_regex, *tag, *tag_regex, *step_min, *step_max, *superseded, *x, *x_tag, *x_scale, *x_min, *x_max, *buckets, *exact, *digits,
      { name: drawing, in: query, schema: *flag, description: "Add step and wall_time, and the exact points just outside the range." }]
    get:
      summary: Each series in buckets along an x axis.
      responses: &chart
        default: *error
        "200":
          description: The buckets that hold points.
          content:
            application/json:
              schema:
                type: object
                required: [series]
                properties:
                  series:
                    type: array
                    items:
                      $ref: "#/components/schemas/buckets"
                      type: object
                      required: [run, tag, superseded]
                      properties: { run: *text, tag: *text, superseded: *integer, by_order: *flag, superseded_branch: { $ref: "#/components/schemas/buckets" } }
    post: { requestBody: *body, responses: *chart }

  /api/v1/aggregate:
    parameters: [*partial, *run, *run_regex, *tag, *tag_regex, *step_min, *step_max, *format, *x, *x_tag, *x_scale, *x_min, *x_max, *buckets, *exact, *digits,
      { name: group_by, in: query, schema: *text, description: A pattern whose captures name a run's group. },
      { name: group_by_hparam, in: query, schema: *texts, description: Hyperparameters whose values name a run's group. },
      { name: align, in: query, schema: { enum: [interpolate, exact], default: interpolate }, description: Whether a run counts between its own points. }]
    get:
      summary: Statistics across the runs of each group.
      responses: &aggregate
        default: *error
        "200":
          description: A series for each group and tag.
          content:
            text/csv: { schema: *text }
            application/json:
              schema:
                type: object
                required: [series, groups]
                properties:
                  groups: { type: object, additionalProperties: *texts }
                  series:
                    type: array
                    items:
                      type: object
                      required: [group, tag, runs, x, mean, std, min, max, count, non_finite]
                      properties: { group: *text, tag: *text, runs: *integer, points: { type: integer, description: Of its longest run. }, exact: { type: boolean, description: Not in buckets. }, x: *floats, mean: *floats, std: *floats, min: *floats, max: *floats, count: *integers, non_finite: *integers }
    post: { requestBody: *body, responses: *aggregate }

  /api/v1/media:
    parameters: [*partial, *run, *run_regex, *tag, *tag_regex, *step_min, *step_max,
      { name: kind, in: query, required: true, schema: { enum: [histograms, images, audio, text, pr_curves] } },
      { name: limit, in: query, schema: *integer, description: "At most this many items of each series, evenly spaced, the last among them." },
      { name: index, in: query, schema: *integer, description: "Only this item of each series, or its last." },
      { name: step, in: query, schema: *integer, description: Only the item with the greatest step up to this one. }]
    get:
      summary: The values that are not scalars.
      responses: &media
        default: *error
        "200":
          description: How many items each series has, and those asked for.
          content:
            application/json:
              schema:
                type: object
                required: [series]
                properties:
                  series:
                    type: array
                    items:
                      type: object
                      required: [run, tag, count, items]
                      properties:
                        run: *text
                        tag: *text
                        count: *integer
                        index: { type: integer, description: Of the one item asked for; -1 if there is none. }
                        items:
                          type: array
                          items:
                            type: object
                            required: [step, wall_time]
                            properties: { step: *integer, wall_time: *float, blob_keys: *texts, html: *text, bins: *floats, percentiles: { type: array, items: *floats }, precision: *floats, recall: *floats, thresholds: *floats, true_positives: *floats, false_positives: *floats, true_negatives: *floats, false_negatives: *floats }
    post: { requestBody: *body, responses: *media }

  /api/v1/blob:
    parameters: [*partial, { name: blob_key, in: query, required: true, schema: *text, description: From /api/v1/media. }]
    get:
      summary: One image or audio clip.
      responses:
        default: *error
        "200": { description: The file as it was logged., content: { "*/*": {} } }

  /api/v1/hparams:
    parameters: [*partial, *run, *run_regex, *tag, *tag_regex, *format,
      { name: metrics, in: query, schema: { type: boolean, default: true }, description: Whether to give the metrics' values. }]
    get:
      summary: Each trial's hyperparameters, and the last value of each of its metrics.
      responses: &hparams
        default: *error
        "200":
          description: The trials that have a selected run. Tags select metrics.
          content:
            text/csv: { schema: *text }
            application/json:
              schema:
                type: object
                required: [hparams, metrics, trials]
                properties:
                  hparams: { type: array, items: { type: object, required: [name, differs], properties: { name: *text, differs: *flag } } }
                  metrics: { type: array, items: { type: object, required: [name, goal], properties: { name: *text, goal: { enum: [min, max] } } } }
                  trials:
                    type: array
                    items:
                      type: object
                      required: [run, runs, records, hparams, metrics]
                      properties: { run: *text, runs: *texts, records: *texts, hparams: { type: object, additionalProperties: { type: [string, number, boolean, "null"] } }, metrics: { type: object, additionalProperties: *float } }
    post: { requestBody: *body, responses: *hparams }

  /api/v1/layouts:
    parameters: [*partial]
    get:
      summary: All runs' layouts of custom scalars, as one.
      responses:
        default: *error
        "200":
          description: An empty object if there is none.
          content:
            application/json:
              schema:
                type: object
                properties:
                  version: *integer
                  category:
                    type: array
                    items:
                      type: object
                      properties:
                        title: *text
                        closed: *flag
                        chart:
                          type: array
                          items:
                            type: object
                            properties:
                              title: *text
                              multiline: { type: object, properties: { tag: *texts } }
                              margin: { type: object, properties: { series: { type: array, items: { type: object, properties: { value: *text, lower: *text, upper: *text } } } } }

  /api/v1/graphs:
    parameters: [*partial, *run, *run_regex, *tag, *tag_regex]
    get:
      summary: The model graphs.
      responses: &graphs
        default: *error
        "200":
          description: Their runs and tags.
          content:
            application/json:
              schema: { type: object, required: [graphs], properties: { graphs: { type: array, items: { type: object, required: [run, tag], properties: { run: *text, tag: *text } } } } }
    post: { requestBody: *body, responses: *graphs }

  /api/v1/graph:
    parameters: [*partial, *run, *tag]
    get:
      summary: The one graph that is selected, as last logged.
      responses:
        default: *error
        "200":
          description: Slashes in names make scopes. An unknown size or shape is null.
          content:
            application/json:
              schema:
                type: object
                required: [run, tag, nodes]
                properties:
                  run: *text
                  tag: *text
                  nodes:
                    type: array
                    items:
                      type: object
                      required: [name, op, inputs, shapes, attributes]
                      properties: { name: *text, op: *text, inputs: *texts, shapes: { type: array, items: { type: [array, "null"], items: *step_or_null } }, attributes: { type: object } }

  /api/v1/profiles:
    parameters: [*partial, *run, *run_regex, *format]
    get:
      summary: The profiler captures.
      responses:
        default: *error
        "200":
          description: Captures with the same `recording` are ranks of each other.
          content:
            text/csv: { schema: *text }
            application/json:
              schema:
                type: object
                required: [profiles]
                properties:
                  newest: *text_or_null
                  how_to_record: *text
                  profiles:
                    type: array
                    items:
                      type: object
                      required: [id, run, format]
                      properties: { id: *text, run: *text, format: { enum: [ascend, kineto, chrome, xplane] }, bytes: *integer, modified: *number, empty: *flag, recording: *integer }

  /api/v1/profile:
    parameters: [*partial, *format, *step_min, *step_max,
      &id { name: id, in: query, schema: *text, description: From /api/v1/profiles; not needed if there is one. },
      &device { name: device, in: query, schema: *text, description: One of its `devices`; the first by default. },
      &model { name: model, in: query, schema: *integer, description: One of its `models`; by default the one with most iterations. },
      { name: baseline, in: query, schema: *text, description: The id of a capture to compare the operations with. },
      { name: limit, in: query, schema: *integer, description: "At most this many steps, evenly spaced, and operations of each side." },
      { name: table, in: query, schema: { enum: [ops, steps], default: ops }, description: What CSV lists. }]
    get:
      summary: Where the time of a step goes.
      responses:
        default: *error
        "202": &pending
          description: With partial=1, while the capture is being read.
          content:
            application/json:
              schema: { type: object, properties: { loading: *flag, bytes_loaded: *integer, bytes_total: *integer } }
        "200":
          description: Times are microseconds. A step has a member for each of the `parts`.
          content:
            text/csv: { schema: *text }
            application/json:
              schema:
                type: object
                required: [id, run, format, verdict, steps, ops]
                properties:
                  id: *text
                  run: *text
                  format: *text
                  bytes: *integer
                  modified: *number
                  empty: *flag
                  recording: *integer
                  verdict: { type: object, properties: { bound: { enum: [input, compute, communication, copies, host, unknown] }, summary: *text, advice: *text } }
                  notes: *texts
                  devices: *texts
                  device: *text_or_null
                  models: { type: array, items: { type: object, properties: { model: *integer, steps: *integer } } }
                  model: *step_or_null
                  length_us: *number_or_null
                  parts: &parts { type: array, items: { type: object, properties: { key: *text, label: *text } } }
                  mean: { type: object, patternProperties: &times { _us$: *number_or_null } }
                  step_count: *integer
                  steps: { type: array, items: { type: object, required: [duration_us], patternProperties: *times, properties: { step: *step_or_null, left_out: *text_or_null } } }
                  op_count: *integer
                  ops:
                    type: array
                    items:
                      type: object
                      required: [name, device, core, count, total_us, self_us, mean_us, min_us, max_us, share, per_step_us]
                      patternProperties: *times
                      properties: { name: *text, device: *flag, core: *text, count: *integer, share: *number_or_null, baseline_count: *integer }

  /api/v1/profile/operations:
    parameters: [*partial, *format, *step_min, *step_max, *id, *device, *model,
      { name: type, in: query, required: true, schema: *text, description: The name of one of the profile's ops. },
      { name: limit, in: query, schema: { type: integer, default: 100, maximum: 100000 } }]
    get:
      summary: The single operations of a type, longest first.
      responses:
        default: *error
        "202": *pending
        "200":
          description: How many there are, and the longest.
          content:
            text/csv: { schema: *text }
            application/json:
              schema:
                type: object
                properties:
                  count: *integer
                  operations: { type: array, items: { type: object, patternProperties: *times, properties: { name: *text, shapes: *text, core: *text, lane: *text, step: *step_or_null } } }

  /api/v1/profile/ranks:
    parameters: [*partial, *format, *step_min, *step_max, *id, *device, *model]
    get:
      summary: The mean step of each device of each rank of the capture's recording.
      responses:
        default: *error
        "202": *pending
        "200":
          description: The notes name ranks that could not be read.
          content:
            text/csv: { schema: *text }
            application/json:
              schema:
                type: object
                properties:
                  summary: *text
                  notes: *texts
                  parts: *parts
                  ranks: { type: array, items: { type: object, patternProperties: *times, properties: { id: *text, rank: { type: [integer, "null"] }, device: *text_or_null, steps: *integer, straggler: *flag } } }

  /api/v1/profile/timeline:
    parameters: [*partial, *id, *device,
      { name: from_us, in: query, schema: *number },
      { name: to_us, in: query, schema: *number },
      { name: pixels, in: query, schema: { type: integer, default: 1000, minimum: 1, maximum: 8000 } }]
    get:
      summary: Threads and streams, with spans too narrow to see joined into blocks.
      responses:
        default: *error
        "202": *pending
        "200":
          description: "A block is [start, duration, depth, index of the type of its longest span, spans]."
          content:
            application/json:
              schema:
                type: object
                properties:
                  lane_count: *integer
                  lanes: { type: array, items: { type: object, properties: { name: *text, device: *flag, blocks: { type: array, items: { type: array, items: *number } } } } }
                  types: { type: array, items: { type: object, properties: { name: *text, work: *text } } }

  /metrics:
    parameters: [*partial, *run, *run_regex, *tag, *tag_regex,
      { name: active_within, in: query, schema: { type: number, default: 86400 }, description: Only runs written within this many seconds. }]
    get:
      summary: The server's health and the active runs, for Prometheus. Never waits.
      responses:
        default: *error
        "200": { description: Prometheus's text format., content: { text/plain: { schema: *text } } }
