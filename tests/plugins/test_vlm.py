"""The local `vlm`, with tiny models of random weights. Its shortcuts must give what plain generation gives."""

import pytest
import torch
import transformers
from PIL import Image
from tokenizers import Tokenizer, models, pre_tokenizers

import neuro_sym_vqa as vqa
from nsvqa_vlm.blip import BlipModel
from nsvqa_vlm.chat import ChatModel

QUESTIONS = ["is there a cup", "what color is the cup on the table", "is there a table", "what is there"]
SPECIAL = ["<pad>", "<|vision_start|>", "<|vision_end|>", "<|image_pad|>", "<|video_pad|>"]
WORDS = [*SPECIAL, "unknown", "user", "assistant", "think", *sorted({*" ".join(QUESTIONS).split()}), *"bcdefghijk"]
TEMPLATE = (
    "user {% for part in messages[0].content %}"
    "{{ '<|vision_start|><|image_pad|><|vision_end|>' if part.type == 'image' else part.text }}"
    "{% endfor %} assistant{{ '' if enable_thinking is defined and not enable_thinking else ' think' }}"
)
LINEAR, FULL = ["linear_attention", "full_attention"], ["full_attention", "full_attention"]


def tiny_processor():
    words = Tokenizer(models.WordLevel({word: i for i, word in enumerate(WORDS)}, unk_token="unknown"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=words, pad_token="<pad>", extra_special_tokens=SPECIAL[1:]
    )
    pictures = transformers.Qwen2VLImageProcessor(patch_size=4, size={"shortest_edge": 64, "longest_edge": 1024})
    return transformers.Qwen3VLProcessor(pictures, tokenizer, transformers.Qwen3VLVideoProcessor(), TEMPLATE)


def tiny_model(layer_types):
    """A Qwen3.5, whose weights are large enough for every token and picture to move the logits."""
    text = {"vocab_size": len(WORDS), "hidden_size": 32, "intermediate_size": 32, "initializer_range": 0.3}
    text |= {"num_hidden_layers": 2, "num_attention_heads": 2, "num_key_value_heads": 1, "head_dim": 32}
    text |= {"linear_num_key_heads": 2, "linear_num_value_heads": 2, "layer_types": layer_types}
    text |= {"linear_key_head_dim": 8, "linear_value_head_dim": 8}
    text["rope_parameters"] = {"rope_type": "default", "rope_theta": 100.0, "mrope_section": [2, 1, 1]}
    vision = {"depth": 1, "hidden_size": 16, "intermediate_size": 16, "num_heads": 2, "out_hidden_size": 32}
    vision |= {"patch_size": 4, "num_position_embeddings": 16, "initializer_range": 0.3}
    ids = {"vision_start_token_id": 1, "vision_end_token_id": 2, "image_token_id": 3, "video_token_id": 4}
    torch.manual_seed(0)
    config = transformers.Qwen3_5Config(text_config=text, vision_config=vision, **ids)
    return transformers.Qwen3_5ForConditionalGeneration(config).eval()


def generate_plainly(model, processor, images, question):
    """Return the reply and its first token's probability, from the whole prompt, with no batch and no shared cache."""
    prompt = f"user {'<|vision_start|><|image_pad|><|vision_end|>' * len(images)}{question} assistant"
    inputs = processor(text=prompt, images=[Image.open(image) for image in images], return_tensors="pt")
    output = model.generate(
        **inputs, max_new_tokens=3, do_sample=False, pad_token_id=0, output_logits=True, return_dict_in_generate=True
    )
    reply = processor.tokenizer.decode(output.sequences[0, -3:], skip_special_tokens=True).strip()
    return reply, output.logits[0].softmax(-1).max().item()


@pytest.fixture
def pictures(tmp_path):
    for color in ("red", "blue"):
        Image.new("RGB", (32, 24), color).save(tmp_path / f"{color}.png")
    return [tmp_path / "red.png", tmp_path / "blue.png"]


@pytest.mark.parametrize("layer_types", [LINEAR, FULL], ids=["linear", "full"])
@pytest.mark.parametrize("picture_count", [1, 2])
def test_batched_replies_equal_those_of_plain_generation(layer_types, picture_count, pictures):
    model, processor, images = tiny_model(layer_types), tiny_processor(), pictures[:picture_count]
    expected = [generate_plainly(model, processor, images, question) for question in QUESTIONS]
    replies = ChatModel(model, processor).replies(images, QUESTIONS, 3)
    likeliest = [max(reply.items(), key=lambda item: item[1]) for reply in replies]
    assert likeliest == [(text, pytest.approx(probability, abs=1e-4)) for text, probability in expected]


def test_the_reasoner_shows_the_model_all_of_a_questions_pictures(pictures, tmp_path, monkeypatch):
    monkeypatch.setattr("nsvqa_vlm.model.has_bfloat16", lambda device: False)
    model, processor = tiny_model(LINEAR), tiny_processor()
    model.save_pretrained(tmp_path / "model")
    monkeypatch.setattr(transformers.AutoProcessor, "from_pretrained", lambda folder, **options: processor)
    plugin = vqa.Registry().reasoner("vlm")
    options = vqa.LoadOptions(source=tmp_path / "model", device="cpu", settings={"prompt": "", "max_tokens": "3"})
    shown = [pictures[:1], pictures]
    questions = [vqa.Question(QUESTIONS[0], str(first), more_images=(*map(str, more),)) for first, *more in shown]
    expected = [generate_plainly(model, processor, images, QUESTIONS[0])[0] for images in shown]
    assert [answer.value for answer in plugin.load(options).answer([], questions)] == expected
    assert len(set(expected)) == 2 and plugin.several_pictures


def test_blip_declines_several_pictures(pictures):
    with pytest.raises(vqa.NsvqaError, match="looks at only one"):
        BlipModel(None, tiny_processor()).replies(pictures, QUESTIONS, 3)
