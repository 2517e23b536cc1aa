"""Trains a small classifier, abandons it at step 250 and resumes from a checkpoint at step 180."""

import sys
import time

import tensorflow as tf


def spiral(count: int) -> tuple[tf.Tensor, tf.Tensor]:
    labels = tf.random.uniform([count], maxval=3, dtype=tf.int32)
    radius = tf.random.uniform([count])
    angle = tf.cast(labels, tf.float32) * 2.09 + radius * 5 + tf.random.normal([count]) * 0.35
    return tf.stack([radius * tf.sin(angle), radius * tf.cos(angle)], 1), labels


def train(logdir: str, model: tf.keras.Model, steps: range, rate: float) -> list[tf.Tensor]:
    """Returns the weights as they were at step 180."""
    optimizer = tf.keras.optimizers.Adam(rate)
    cross_entropy = tf.keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    held_out, answers = spiral(1000)
    checkpoint = []
    writer = tf.summary.create_file_writer(logdir)
    with writer.as_default():
        for step in steps:
            if step == 180:
                checkpoint = model.get_weights()
            inputs, labels = spiral(64)
            with tf.GradientTape() as tape:
                loss = cross_entropy(labels, model(inputs))
            optimizer.apply(tape.gradient(loss, model.trainable_weights), model.trainable_weights)
            tf.summary.scalar("train/loss", loss, step)
            if step % 10 == 0:
                guesses = model(held_out)
                correct = tf.keras.metrics.sparse_categorical_accuracy(answers, guesses)
                tf.summary.scalar("eval/loss", cross_entropy(answers, guesses), step)
                tf.summary.scalar("eval/accuracy", tf.reduce_mean(correct), step)
    writer.close()
    return checkpoint


if __name__ == "__main__":
    tf.keras.utils.set_random_seed(0)
    dense = tf.keras.layers.Dense
    network = tf.keras.Sequential([tf.keras.Input([2]), dense(48, "relu"), dense(48, "relu"), dense(3)])
    network.set_weights(train(f"{sys.argv[1]}/resumed", network, range(250), 0.001))
    time.sleep(2)  # TensorFlow dates a file to the whole second.
    train(f"{sys.argv[1]}/resumed", network, range(180, 400), 0.01)
