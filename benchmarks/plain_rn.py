"""The paper's network written plainly: every pair is concatenated with the question.

It uses the weights of a `RelationNetwork`, so that the two can be compared in result and in speed.
"""

import torch
from torch import nn


class PlainRelationNetwork(nn.Module):
    """With `pad_to`, scenes are padded with zero objects, as the public implementations do."""

    def __init__(self, fast, pad_to=None):
        super().__init__()
        self.features, self.pad_to = fast.features, pad_to
        self.words, self.lstm = fast.first.reader.words, fast.first.reader.lstm
        self.g, self.f = nn.ModuleList([fast.first.layer, *fast.layers]), fast.decoder

    def forward(self, batch):
        objects = self.features(batch)
        if self.pad_to:
            objects = nn.functional.pad(objects, (0, 0, 0, self.pad_to - objects.shape[1]))
        size, count, width = objects.shape
        states, _ = self.lstm(self.words(batch.words))
        question = states[torch.arange(size), batch.lengths - 1]
        first = objects[:, :, None].expand(size, count, count, width)
        second = objects[:, None, :].expand(size, count, count, width)
        hidden = torch.cat([first, second, question[:, None, None].expand(size, count, count, -1)], dim=-1)
        for layer in self.g:
            hidden = torch.relu(layer(hidden))
        return self.f(hidden.sum(dim=(1, 2)))
