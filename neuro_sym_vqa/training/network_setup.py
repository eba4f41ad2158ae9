"""Setting a neural reasoner up for training: config, data, network and run."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import msgspec
import torch
import yaml
from torch import nn

from neuro_sym_vqa.backends.devices import choose_device, rank, world_size
from neuro_sym_vqa.backends.plugins import TrainingJob
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.models.checkpoints import LAST, load_weights, read_header
from neuro_sym_vqa.models.config import Config, convert, load_config
from neuro_sym_vqa.models.encoded_inputs import Codebook
from neuro_sym_vqa.models.image_features import seen_by
from neuro_sym_vqa.models.overrides import apply_overrides
from neuro_sym_vqa.models.word_vectors import Vectors, read_word_vectors
from neuro_sym_vqa.runtime.progress import log
from neuro_sym_vqa.storage.atomic_files import write_text
from neuro_sym_vqa.training.data import Sight, data_key, training_data
from neuro_sym_vqa.training.optimizers import build_optimizer
from neuro_sym_vqa.training.runs import Run
from neuro_sym_vqa.training.trainer import Trainer


def train_network(
    name: str, build: Callable[..., nn.Module], default_config: Mapping[str, Any], job: TrainingJob, needs: str
) -> None:
    device = choose_device(job.device)
    source = job.out / LAST if job.resume else job.start_from
    earlier = read_header(source, name) if source else {}
    config = _config(name, default_config, job, earlier)
    job = replace(job, limit=config.limit)
    trial = build(config.model, Codebook(job.vocabulary, True))  # a bad setting fails before the data is made
    sight = Sight((name, config.model), partial(seen_by, trial.to(device))) if needs == "picture" else None
    key = data_key(job, config.data, sight)
    Run.check_data(job, earlier, key)
    data = training_data(job, config.data, key, Codebook.from_dict(earlier) if earlier else None, sight)
    vectors: Vectors = {}
    if config.training.word_vectors and job.start_from and not job.resume:
        log.info("The weights keep their own word vectors, so training.word_vectors is not used.")
    elif config.training.word_vectors and not earlier:
        vectors = read_word_vectors(config.training.word_vectors, data.codebook.words)
        config.model["word_width"] = len(next(iter(vectors.values())))
    seed = earlier["seed"] if job.resume else job.seed
    torch.manual_seed(seed)
    network = build(config.model, data.codebook)
    most = getattr(network, "max_objects", None)
    if most and max(data.train.object_counts.max(), data.held_out.object_counts.max()) > most:
        raise NsvqaError(f"This network takes at most {most} objects. Raise model.max_objects.")
    _start_words(network, data.codebook, vectors)
    if job.start_from and not job.resume:
        grown = {(len(earlier[part]), len(getattr(data.codebook, part))) for part in ("words", "answers")}
        load_weights(network, job.start_from, grown=grown)
    network.to(device)
    header = {
        **data.codebook.to_dict(),
        "config": msgspec.to_builtins(config),
        "seed": seed,
        "data": key,
    }
    run = Run(job, name, header, network, build_optimizer(network, config.training))
    if run.state.done == 1:
        log.info("The run in %s is already finished.", job.out)
        return
    if rank() == 0:
        plain = msgspec.json.decode(msgspec.json.encode(config))
        write_text(job.out / "config.yaml", yaml.safe_dump(plain, sort_keys=False))
    sizes = (f"{len(part.answers):,}" for part in (data.train, data.held_out))
    log.info("Training %s on %s with %s questions; %s more are set aside to validate.", name, device, *sizes)
    Trainer(run, data, config.training, seed, device).fit()


def _config(name: str, default: Mapping[str, Any], job: TrainingJob, earlier: dict[str, Any]) -> Config:
    """A resumed run keeps its config, and one that starts from weights keeps their model. `--set` changes both."""
    overrides = [*job.overrides, *([f"training.max_minutes={job.max_minutes}"] if job.max_minutes else [])]
    overrides += [f"limit={job.limit}"] if job.limit else []
    if job.resume:
        config = convert(apply_overrides({"limit": None, **earlier["config"]}, overrides), Config)
    else:
        config = load_config(name, default, job.config, overrides, earlier["config"]["model"] if earlier else None)
    if config.training.batch_size % world_size():
        raise NsvqaError(f"training.batch_size must be a multiple of the {world_size()} processes.")
    return config


@torch.no_grad()
def _start_words(network: nn.Module, codebook: Codebook, vectors: Vectors) -> None:
    for table in network.modules():
        if vectors and isinstance(table, nn.Embedding) and table.num_embeddings == len(codebook.words):
            for word, vector in vectors.items():
                table.weight[codebook.words.index(word)] = torch.tensor(vector)
            log.info("Started %d of %d words from pretrained vectors.", len(vectors), len(codebook.words) - 2)
