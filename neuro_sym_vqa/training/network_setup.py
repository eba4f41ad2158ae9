"""Preparing a neural reasoner's training: its config, data, initial weights and run."""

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
from neuro_sym_vqa.models.image_features import extract_image_features
from neuro_sym_vqa.models.overrides import apply_overrides
from neuro_sym_vqa.models.word_vectors import Vectors, read_word_vectors
from neuro_sym_vqa.runtime.progress import log
from neuro_sym_vqa.storage.atomic_files import write_text
from neuro_sym_vqa.training.data import TrainingData, data_key, training_data
from neuro_sym_vqa.training.examples import ImageEncoder
from neuro_sym_vqa.training.optimizers import build_optimizer
from neuro_sym_vqa.training.runs import Run
from neuro_sym_vqa.training.trainer import Trainer


def train_network(
    name: str, build: Callable[..., nn.Module], default_config: Mapping[str, Any], job: TrainingJob, needs: str
) -> None:
    """Train a neural reasoner from scratch, from weights, or from where its run stopped.

    Args:
        name: The plugin's name.
        build: Builds the network from the config's section `model` and a codebook.
        default_config: The plugin's own config.
        job: What the user asked for.
        needs: "scene", "picture" or "nothing", as in `ReasonerPlugin`.
    """
    device = choose_device(job.device)
    source = job.out / LAST if job.resume else job.start_from
    start_header = read_header(source, name) if source else {}
    config = _resolve_config(name, default_config, job, start_header)
    job = replace(job, limit=config.limit)

    # This throwaway network makes a bad setting fail before the data is made. It also supplies `see`.
    trial = build(config.model, Codebook(job.vocabulary, merge_synonyms=True))
    image_encoder = None
    if needs == "picture":
        image_encoder = ImageEncoder((name, config.model), partial(extract_image_features, trial.to(device)))
    key = data_key(job, config.data, image_encoder)
    Run.check_data(job, start_header, key)
    start_codebook = Codebook.from_dict(start_header) if start_header else None
    data = training_data(job, config.data, key, start_codebook, image_encoder)

    vectors = _pretrained_word_vectors(config, job, data.codebook)
    if vectors:
        config.model["word_width"] = len(next(iter(vectors.values())))
    seed = start_header["seed"] if job.resume else job.seed
    torch.manual_seed(seed)
    network = build(config.model, data.codebook)
    _check_max_objects(network, data)
    _initialise_word_embeddings(network, data.codebook, vectors)
    if job.start_from and not job.resume:
        grown = {(len(start_header[part]), len(getattr(data.codebook, part))) for part in ("words", "answers")}
        load_weights(network, job.start_from, grown=grown)
    network.to(device)

    header = {**data.codebook.to_dict(), "config": msgspec.to_builtins(config), "seed": seed, "data": key}
    run = Run(job, name, header, network, build_optimizer(network, config.training))
    if run.state.done == 1:
        log.info("The run in %s is already finished.", job.out)
        return
    if rank() == 0:
        plain_config = msgspec.json.decode(msgspec.json.encode(config))
        write_text(job.out / "config.yaml", yaml.safe_dump(plain_config, sort_keys=False))
    sizes = (f"{len(part.answers):,}" for part in (data.train, data.held_out))
    log.info("Training %s on %s with %s questions; %s more are set aside to validate.", name, device, *sizes)
    Trainer(run, data, config.training, seed, device).fit()


def _resolve_config(name: str, default: Mapping[str, Any], job: TrainingJob, start_header: dict[str, Any]) -> Config:
    """Return the job's config.

    A resumed run keeps its whole config, and one that starts from weights keeps their section `model`. The overrides
    apply in both cases.
    """
    overrides = list(job.overrides)
    if job.max_minutes:
        overrides.append(f"training.max_minutes={job.max_minutes}")
    if job.limit:
        overrides.append(f"limit={job.limit}")
    if job.resume:
        config = convert(apply_overrides({"limit": None, **start_header["config"]}, overrides), Config)
    else:
        start_model = start_header["config"]["model"] if start_header else None
        config = load_config(name, default, job.config, overrides, start_model)
    if config.training.batch_size % world_size():
        raise NsvqaError(f"training.batch_size must be a multiple of the {world_size()} processes.")
    return config


def _pretrained_word_vectors(config: Config, job: TrainingJob, codebook: Codebook) -> Vectors:
    """Return the vectors that `training.word_vectors` names, or none unless the network starts from scratch."""
    if not config.training.word_vectors or job.resume:
        return {}
    if job.start_from:
        log.info("The weights keep their own word vectors, so training.word_vectors is not used.")
        return {}
    return read_word_vectors(config.training.word_vectors, codebook.words)


def _check_max_objects(network: nn.Module, data: TrainingData) -> None:
    """Raise `NsvqaError` if a scene has more objects than the network takes."""
    limit = getattr(network, "max_objects", None)
    if limit and max(data.train.object_counts.max(), data.held_out.object_counts.max()) > limit:
        raise NsvqaError(f"This network takes at most {limit} objects. Raise model.max_objects.")


@torch.no_grad()
def _initialise_word_embeddings(network: nn.Module, codebook: Codebook, vectors: Vectors) -> None:
    """Copy the vectors into every embedding table that has a row for each of the codebook's words."""
    for module in network.modules():
        if vectors and isinstance(module, nn.Embedding) and module.num_embeddings == len(codebook.words):
            for word, vector in vectors.items():
                module.weight[codebook.words.index(word)] = torch.tensor(vector)
            word_count = len(codebook.words) - 2  # without padding and the unknown word
            log.info("Started %d of %d words from pretrained vectors.", len(vectors), word_count)
