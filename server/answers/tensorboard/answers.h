/* The answers of TensorBoard's /data routes (docs/compatibility.md). Mistakes are told as
 * TensorBoard tells them, in plain text. */
#pragma once

#include "server/answers/answer.h"

answer *tensorboard_runs(request *asked);
answer *tensorboard_environment(request *asked);
answer *tensorboard_window_properties(request *asked);
answer *tensorboard_experiments(request *asked);
answer *tensorboard_logdir(request *asked);
answer *tensorboard_plugins_listing(request *asked);

answer *tensorboard_scalars(request *asked);
answer *tensorboard_scalars_multirun(request *asked);
answer *tensorboard_custom_scalars(request *asked);

/* These serve the request's `kind`. */
answer *tensorboard_tags(request *asked);
answer *tensorboard_histograms(request *asked);
answer *tensorboard_distributions(request *asked);
answer *tensorboard_samples(request *asked);
answer *tensorboard_text(request *asked);
answer *tensorboard_pr_curves(request *asked);

answer *tensorboard_hparams_experiment(request *asked);
answer *tensorboard_hparams_session_groups(request *asked);
answer *tensorboard_hparams_metric_evals(request *asked);
answer *tensorboard_hparams_download(request *asked);

answer *tensorboard_timeseries_tags(request *asked);
answer *tensorboard_timeseries(request *asked);
