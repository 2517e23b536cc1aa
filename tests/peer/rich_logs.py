"""Writes seeded logs of every kind with TensorBoard's own messages."""

import atexit
import functools
import io
import shutil
import tempfile
import wave
from pathlib import Path

import numpy as np
from PIL import Image
from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.compat.proto.summary_pb2 import HistogramProto, Summary
from tensorboard.plugins.custom_scalar import layout_pb2
from tensorboard.plugins.hparams import api_pb2, plugin_data_pb2
from tensorboard.summary.writer.record_writer import RecordWriter
from tensorboard.util.tensor_util import make_tensor_proto


def write_run(folder, values):
    folder.mkdir(parents=True)
    with open(folder / "events.out.tfevents.1.host", "wb") as file:
        writer = RecordWriter(file)
        writer.write(Event(wall_time=1.7e9, file_version="brain.Event:2").SerializeToString())
        for step, value in values:
            writer.write(Event(wall_time=1.7e9 + step, step=step, summary=Summary(value=[value])).SerializeToString())


def of_plugin(name, tag, content=b"", **fields):
    return Summary.Value(tag=tag, metadata={"plugin_data": {"plugin_name": name, "content": content}}, **fields)


def trial(number, steps, random):
    start = plugin_data_pb2.HParamsPluginData(session_start_info={"group_name": f"group{number // 3}"})
    group = np.random.default_rng(number // 3)
    hparams = start.session_start_info.hparams
    hparams["lr"].number_value = 10 ** group.uniform(-5, -1)
    hparams["batch_size"].number_value = group.choice([16, 32, 64])
    hparams["optimizer"].string_value = str(group.choice(["adam", "sgd"]))
    hparams["augment"].bool_value = number // 3 % 2 == 0
    if number > 2:
        hparams["warmup"].number_value = 1
    yield 0, of_plugin("hparams", "_hparams_/session_start_info", start.SerializeToString())
    for step in range(steps):
        yield step, Summary.Value(tag="loss", simple_value=random.random())
        yield step, Summary.Value(tag="accuracy", simple_value=random.random())
    if number % 2:
        end = plugin_data_pb2.HParamsPluginData(session_end_info={"status": api_pb2.STATUS_SUCCESS, "end_time_secs": 5})
        yield 0, of_plugin("hparams", "_hparams_/session_end_info", end.SerializeToString())


def rich(steps, random):
    margin = {"series": [{"value": "loss", "lower": "loss_low", "upper": "loss_high"}]}
    charts = [{"title": "Losses", "multiline": {"tag": ["loss.*"]}}, {"title": "Band", "margin": margin}]
    layout = layout_pb2.Layout(category=[{"title": "Training", "chart": charts}]).SerializeToString()
    yield 0, of_plugin("custom_scalars", "custom_scalars__config__", tensor=make_tensor_proto(layout))
    picture, clip = io.BytesIO(), io.BytesIO()
    Image.fromarray(random.integers(0, 255, (32, 32, 3), np.uint8)).save(picture, "png")
    with wave.open(clip, "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(random.bytes(16000))
    for step in range(steps):
        for tag, offset in (("loss", 0), ("loss_low", -0.2), ("loss_high", 0.2)):
            yield step, Summary.Value(tag=tag, simple_value=1 / (step + 1) + offset)
        counts, edges = np.histogram(random.normal(size=1000), 30)
        histogram = HistogramProto(min=edges[0], max=edges[-1], bucket_limit=edges[1:], bucket=counts)
        for tag in ("weights", "few_weights")[: 1 + (step < 50)]:
            yield step, Summary.Value(tag=tag, histo=histogram)
        yield step, Summary.Value(tag="picture", image={"width": 32, "height": 32, "encoded_image_string": picture.getvalue()})
        yield step, Summary.Value(tag="clip", audio={"encoded_audio_string": clip.getvalue(), "content_type": "audio/wav"})
        yield step, of_plugin("text", "note", tensor=make_tensor_proto(f"**Step {step}**\n\n|a|b|\n|-|-|\n|1|2|"))
        curve = np.vstack([random.integers(1, 99, (4, 127)), random.random((2, 127))]).astype(np.float32)
        yield step, of_plugin("pr_curves", "pr", b"\x10\x7f", tensor=make_tensor_proto(curve))


def write_rich_logs(folder, trials, steps):
    random = np.random.default_rng(1)
    write_run(folder / "rich", rich(steps, random))
    for number in range(trials):
        write_run(folder / f"trial{number}", trial(number, steps, random))


@functools.cache
def sweep_logs():
    folder = Path(tempfile.mkdtemp(prefix="tbserve-sweep-"))
    atexit.register(shutil.rmtree, folder)
    write_rich_logs(folder, trials=11, steps=6)
    return folder
