"""Trains a small classifier at two learning rates and three seeds, logging to the given folder."""

import sys

import torch
from torch.utils.tensorboard import SummaryWriter

STEPS = 400


def spiral(count: int) -> tuple[torch.Tensor, torch.Tensor]:
    labels = torch.randint(3, (count,))
    radius = torch.rand(count)
    angle = labels * 2.09 + radius * 5 + torch.randn(count) * 0.35
    return torch.stack([radius * angle.sin(), radius * angle.cos()], 1), labels


def train(logdir: str, rate: float, seed: int) -> None:
    torch.manual_seed(seed)
    nn = torch.nn
    model = nn.Sequential(nn.Linear(2, 48), nn.ReLU(), nn.Linear(48, 48), nn.ReLU(), nn.Linear(48, 3))
    optimizer = torch.optim.Adam(model.parameters(), rate)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, rate, total_steps=STEPS)
    held_out, answers = spiral(1000)
    with SummaryWriter(f"{logdir}/lr{rate}/seed{seed}") as writer:
        for step in range(STEPS):
            inputs, labels = spiral(64)
            loss = nn.functional.cross_entropy(model(inputs), labels)
            optimizer.zero_grad()
            loss.backward()
            writer.add_scalar("train/loss", loss, step)
            writer.add_scalar("train/grad_norm", nn.utils.clip_grad_norm_(model.parameters(), 5), step)
            if step % 10 == 0:
                guesses = model(held_out)
                writer.add_scalar("train/lr", schedule.get_last_lr()[0], step)
                writer.add_scalar("eval/loss", nn.functional.cross_entropy(guesses, answers), step)
                writer.add_scalar("eval/accuracy", (guesses.argmax(1) == answers).float().mean(), step)
                writer.add_scalar("eval/examples_seen", 64 * (step + 1), step)
            optimizer.step()
            schedule.step()


if __name__ == "__main__":
    for learning_rate in (0.003, 0.03):
        for run_seed in range(3):
            train(sys.argv[1], learning_rate, run_seed)
