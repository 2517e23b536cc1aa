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

answer *tensorboard_scalar_tags(request *asked);
answer *tensorboard_scalars(request *asked);
answer *tensorboard_scalars_multirun(request *asked);
