"""The recurrent relational network: objects pass messages along typed edges for several rounds.

The question conditions each round. In shapes, B is the batch's size and N the number of objects. The attribute names of
the layers are the names of tensors in checkpoints, so they must not change.
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from neuro_sym_vqa import NsvqaError
from neuro_sym_vqa.nn import (
    Batch,
    Codebook,
    Network,
    ObjectFeatures,
    PhraseReader,
    Positions,
    Positive,
    Rate,
    Section,
    Share,
    decoder,
)
from nsvqa_rrn.memory import Memory

_SUM_SCALE = 0.3
_HALT_THRESHOLD = 0.99  # a question stops once its halting probabilities add up to more than this
_HALT_BIAS = -2.0  # added to the halting logit, and low enough that a new network tries every round


class Settings(Section):
    """The section `model` of the config. `configs/rrn.yaml` explains each key."""

    positions: Positions
    bucket: Positive
    word_width: Positive
    question_width: Positive
    slots: Positive
    width: Positive
    rounds: Positive
    heads: Positive
    message_width: Positive
    pointers: Positive
    decoder_widths: tuple[Positive, ...]
    dropout: Share
    halt_at: Share | None
    ponder_cost: Rate | None = None
    memory_slots: Positive | None = None


class _RoundState(NamedTuple):
    """The input and output of a round, for each question that is still running."""

    states: Tensor  # (B, N, width): each object's hidden state
    inputs: Tensor  # (B, N, width): the fixed embedding of each object and of how it matches the question's phrases
    attributes: Tensor  # (B, N, values)
    edges: Tensor  # (B, N, N, pair width)
    question: Tensor  # (B, question width)
    memory: Tensor  # (B, slots, width)

    def select(self, keep: Tensor) -> "_RoundState":
        """Return the state of the questions where the mask `keep` (B,) is true."""
        return _RoundState(*(tensor[keep] for tensor in self))


class RecurrentNetwork(Network):
    """A message-passing network whose rounds have the same weights, except that each has its own view of the question.

    There are two ways to stop early. With `halt_at`, training teaches each round to answer, and a question stops at the
    first round whose answer is that probable. With `ponder_cost`, a halting unit learns when to stop, which is Adaptive
    Computation Time (Graves, 2016).
    """

    replayable = True

    def __init__(self, settings: dict[str, Any], codebook: Codebook) -> None:
        super().__init__(settings, codebook)
        self.settings = config = Settings.read(settings)
        width = config.width
        self.features = ObjectFeatures(codebook.vocabulary, config.positions, config.bucket)
        self.reader = PhraseReader(codebook, config.word_width, config.question_width, config.slots)
        self.facts = nn.Linear(self.features.width + config.slots, width)  # embeds one object
        # From the question, for each round: a FiLM scale and shift, and a key over the edge features for each head.
        self._control_widths = [width, width, config.heads * self.features.pair_width]
        controls = sum(self._control_widths)
        self.steer = nn.ModuleList(nn.Linear(self.reader.width, controls) for _ in range(config.rounds))
        self.send = nn.Linear(width, config.heads * config.message_width)
        self.mix = nn.Linear(2 * width + config.heads * config.message_width, width)
        self.update = nn.Linear(width, width)
        self.norm = nn.LayerNorm(width)
        self.point = nn.Linear(width, config.pointers)  # weights with which objects' attributes reach the decoder
        readout_width = width + config.pointers * self.features.attribute_width + self.reader.width
        self._answer_count = len(codebook.answers)
        self.decoder = decoder(readout_width, config.decoder_widths, self._answer_count, config.dropout)
        if config.halt_at and config.ponder_cost is not None:
            raise NsvqaError("model.halt_at and model.ponder_cost are two ways to stop early. Set one of them.")
        self.halt = None if config.ponder_cost is None else nn.Linear(readout_width, 1)
        self.memory = Memory(config.memory_slots, width) if config.memory_slots else None
        self.rounds_run = 0
        """The rounds computed at inference so far, summed over questions."""

    def forward(self, batch: Batch) -> Tensor | tuple[Tensor, Tensor]:
        """Return the logits, with shape (B, answers).

        In training, `halt_at` gives every round's logits, (rounds, B, answers), and `ponder_cost` adds a penalty.
        """
        state = self._initial_state(batch)
        if self.halt:
            return self._run_adaptive(state, self.halt)
        halt_at, rounds = self.settings.halt_at, self.settings.rounds
        if halt_at and not self.training:
            return self._run_until_confident(state, halt_at)
        outputs = []
        for index in range(rounds):
            state = self._round(state, index)
            if halt_at or index == rounds - 1:
                outputs.append(self.decoder(self._readout(state)))
        if not self.training:
            self.rounds_run += rounds * len(state.question)
        return torch.stack(outputs) if halt_at else outputs[-1]

    def _initial_state(self, batch: Batch) -> _RoundState:
        objects = self.features(batch)
        question, phrases = self.reader(batch)
        matches = PhraseReader.fits(objects, phrases)  # (B, N, slots)
        inputs = self.facts(torch.cat([objects, 4 * matches - 1], dim=-1))
        attributes = objects[..., : self.features.attribute_width]
        memory = inputs.new_zeros(len(inputs), self.settings.memory_slots or 0, inputs.shape[-1])
        return _RoundState(inputs, inputs, attributes, self.features.pairs(batch), question, memory)

    def _run_until_confident(self, state: _RoundState, halt_at: float) -> Tensor:
        """Return each question's logits from the first round whose answer has probability `halt_at`, or the last."""
        running = torch.arange(len(state.question), device=state.question.device)
        logits = torch.empty(0)
        for index in range(self.settings.rounds):
            self.rounds_run += len(running)
            state = self._round(state, index)
            output = self.decoder(self._readout(state))
            logits = output if index == 0 else logits.index_copy(0, running, output)
            is_unsure = output.softmax(dim=1).amax(dim=1) < halt_at
            running = running[is_unsure]
            state = state.select(is_unsure)
            if not len(running):
                break
        return logits

    def _run_adaptive(self, state: _RoundState, halt: nn.Module) -> Tensor | tuple[Tensor, Tensor]:
        """Return the rounds' logits weighted by the probability of halting at each, and in training the ponder cost.

        Questions that have halted are dropped only at inference, so that training keeps fixed shapes.
        """
        rounds, batch_size = self.settings.rounds, len(state.question)
        running = torch.arange(batch_size, device=state.question.device)
        remainder = state.question.new_ones(batch_size, dtype=torch.float)  # the probability that is not yet spent
        logits = remainder.new_zeros(batch_size, self._answer_count)
        ponder = 0.0
        for index in range(rounds):
            if not self.training:
                self.rounds_run += len(running)
            state = self._round(state, index)
            readout = self._readout(state)
            halt_probability = (halt(readout)[:, 0].float() + _HALT_BIAS).sigmoid()
            stops = (remainder - halt_probability < 1 - _HALT_THRESHOLD) | (index == rounds - 1)
            weight = torch.where(stops, remainder, halt_probability)
            logits = logits.index_add(0, running, weight[:, None] * self.decoder(readout))
            # The cost is the number of rounds taken plus the last remainder, which is the part that has a gradient.
            ponder += ((remainder > 0) + stops * remainder).mean()
            remainder = remainder - weight
            if not self.training:
                running, remainder, state = running[~stops], remainder[~stops], state.select(~stops)
                if not len(running):
                    break
        if self.training:
            return logits, torch.as_tensor(ponder) * (self.settings.ponder_cost or 0)
        return logits

    def _round(self, state: _RoundState, index: int) -> _RoundState:
        """Run one round of message passing, and of the memory if there is one."""
        heads, message_width = self.settings.heads, self.settings.message_width
        batch_size, count, _ = state.states.shape
        scale, shift, keys = self.steer[index](state.question)[:, None].split(self._control_widths, dim=-1)
        # Each head weighs the edges by their type, so a head can mean "left of" or "same colour".
        weights = keys.view(batch_size, heads, self.features.pair_width) @ state.edges.flatten(1, 2).mT
        weights = weights.view(batch_size, heads, count, count)
        messages = self.send(state.states).relu().view(batch_size, count, heads, message_width).transpose(1, 2)
        received = (weights @ messages).transpose(1, 2).flatten(2)  # (B, N, heads * message width)
        hidden = self.mix(torch.cat([state.states, state.inputs, _SUM_SCALE * received], dim=-1))
        hidden = hidden * (1 + scale) + shift
        states = self.norm(state.states + self.update(hidden.relu()))
        if not self.memory:
            return state._replace(states=states)
        recalled, memory = self.memory(states, state.memory)
        return state._replace(states=states + recalled, memory=memory)

    def _readout(self, state: _RoundState) -> Tensor:
        """Return the decoder's input: the sum of the objects' states, the attributes pointed at, and the question."""
        pointed = self.point(state.states).mT @ state.attributes  # (B, pointers, values)
        return torch.cat([_SUM_SCALE * state.states.sum(dim=1), pointed.flatten(1), state.question], dim=1)
