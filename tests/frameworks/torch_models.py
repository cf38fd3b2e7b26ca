"""Whole models on "cuda" beside PyTorch's CPU back end. Run it under `cudaway run`.

With --small each is tiny and has random weights, for an emulated GPU. Otherwise the weights come
from Hugging Face.
"""

import copy
import sys
import unittest

import diffusers
import huggingface_hub
import safetensors.torch
import torch
import transformers
from torch import nn

IS_SMALL = "--small" in sys.argv
DEVICES = "cuda", "cpu"


def resnet18():
    shape = {"depths": [2] * 4, "hidden_sizes": [64, 128, 256, 512], "num_labels": 1000}
    if IS_SMALL:
        shape = {"depths": [1, 1], "hidden_sizes": [8, 16], "embedding_size": 8, "num_labels": 10}
    model = transformers.ResNetForImageClassification(
        transformers.ResNetConfig(layer_type="basic", **shape)
    )
    if not IS_SMALL:
        file = huggingface_hub.hf_hub_download("timm/resnet18.a1_in1k", "model.safetensors")
        weights = safetensors.torch.load_file(file)
        model.load_state_dict({renamed(name): weights[name] for name in weights})
    return model


def renamed(name):
    """From timm's name of a weight to that of transformers."""
    parts = name.split(".")
    kinds = {"conv": "convolution", "bn": "normalization", "0": "convolution", "1": "normalization"}
    if parts[0] == "fc":
        return f"classifier.1.{parts[1]}"
    if len(parts) == 2:
        return f"resnet.embedder.embedder.{kinds[parts[0][:-1]]}.{parts[1]}"
    block = f"resnet.encoder.stages.{int(parts[0][-1]) - 1}.layers.{parts[1]}"
    if parts[2] == "downsample":
        return f"{block}.shortcut.{kinds[parts[3]]}.{parts[4]}"
    return f"{block}.layer.{int(parts[2][-1]) - 1}.{kinds[parts[2][:-1]]}.{parts[3]}"


class Tagger(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.embedding = nn.Embedding(20, width)
        self.lstm = nn.LSTM(width, width, num_layers=2, bidirectional=True, batch_first=True)
        self.head = nn.Linear(2 * width, 20)

    def forward(self, tokens, lengths):
        packed = nn.utils.rnn.pack_padded_sequence(self.embedding(tokens), lengths, True, False)
        return self.head(nn.utils.rnn.pad_packed_sequence(self.lstm(packed)[0], True)[0])


class Models(unittest.TestCase):
    def setUp(self):
        torch.manual_seed(0)

    def assert_agree(self, run, model, *inputs, tolerance=1e-4):
        """Each result of `run` is within `tolerance` of its largest value. Integers are equal."""
        ours, theirs = (
            run(copy.deepcopy(model).to(device), *(x.to(device) for x in inputs))
            for device in DEVICES
        )
        for found, expected in zip(ours, theirs, strict=True):
            self.assertEqual(found.device.type, "cuda")
            found, expected = found.detach().cpu(), expected.detach()
            largest = float(expected.abs().max())
            limit = tolerance * largest if expected.is_floating_point() else 0
            print(f"{float((found - expected).abs().max()) / largest:.1e}", end=" ", flush=True)
            torch.testing.assert_close(found, expected, rtol=0, atol=limit)

    def test_resnet18_inference(self):
        images = torch.randn(2, 3, *[16 if IS_SMALL else 224] * 2)
        with torch.no_grad():
            self.assert_agree(lambda model, x: [model(x).logits], resnet18().eval(), images)

    def assert_trains_alike(self, dtype, rate, tolerance):
        def train(model, images, labels):
            optimiser = torch.optim.SGD(model.parameters(), lr=rate, momentum=0.9)
            losses = []
            for _ in range(10):
                optimiser.zero_grad()
                losses.append(model(images, labels=labels).loss)
                losses[-1].backward()
                optimiser.step()
            self.assertLess(losses[-1], (1 - 10 * tolerance) * losses[0])
            return torch.stack(losses), nn.utils.parameters_to_vector(model.parameters())

        images = torch.randn(4, 3, *[16 if IS_SMALL else 96] * 2, dtype=dtype)
        model = resnet18().train().to(dtype)
        self.assert_agree(train, model, images, torch.randint(10, (4,)), tolerance=tolerance)

    # A rounding that flips one ReLU changes the gradient by up to a hundredth, and large steps
    # multiply that. With the rate of the next test, the CPU back end's own floats and doubles part.
    def test_resnet18_ten_training_steps(self):
        self.assert_trains_alike(torch.float, 1e-2 if IS_SMALL else 1e-5, 1e-3)

    def test_resnet18_ten_large_steps_in_double(self):
        self.assert_trains_alike(torch.double, 1e-3, 1e-9)

    def assert_generates_alike(self, model, prompt):
        def generate(model, prompt):
            answer = model.generate(
                prompt,
                max_new_tokens=3 if IS_SMALL else 20,
                do_sample=False,
                output_logits=True,
                return_dict_in_generate=True,
            )
            return answer.sequences, torch.stack(answer.logits)

        self.assert_agree(generate, model.eval(), prompt)

    def test_distilgpt2_generation(self):
        if IS_SMALL:
            shape = transformers.GPT2Config(vocab_size=99, n_embd=32, n_layer=1, n_head=2)
            model, prompt = transformers.GPT2LMHeadModel(shape), torch.randint(99, (1, 5))
        else:
            name = "distilbert/distilgpt2"
            model = transformers.AutoModelForCausalLM.from_pretrained(name)
            tokenizer = transformers.AutoTokenizer.from_pretrained(name)
            prompt = tokenizer("The oldest bridge in London", return_tensors="pt").input_ids
        self.assert_generates_alike(model, prompt)

    def test_whisper_tiny(self):
        whisper = transformers.WhisperForConditionalGeneration
        if IS_SMALL:
            sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 32}
            halves = {f"{x}coder_{key}": sizes[key] for x in ("en", "de") for key in sizes}
            tokens = {f"{x}_token_id": 1 for x in ("pad", "bos", "eos", "decoder_start")}
            shape = {"vocab_size": 99, "d_model": 32, "num_mel_bins": 8, "max_source_positions": 12}
            model = whisper(
                transformers.WhisperConfig(**shape, **halves, **tokens, begin_suppress_tokens=None)
            )
            sound = torch.randn(1, 8, 24)
        else:
            model = whisper.from_pretrained("openai/whisper-tiny")
            seconds = torch.arange(48000) / 16000
            sweep = torch.sin(900 * seconds * (1 + seconds)).numpy()
            extractor = transformers.WhisperFeatureExtractor.from_pretrained("openai/whisper-tiny")
            sound = extractor(sweep, sampling_rate=16000, return_tensors="pt").input_features
        self.assert_generates_alike(model, sound)

    def test_lstm_training(self):
        lengths = torch.tensor([5, 7, 2] if IS_SMALL else [31, 40, 2, 17, 40, 25])

        def train(model, tokens):
            optimiser = torch.optim.Adam(model.parameters(), lr=1e-2)
            losses = []
            for _ in range(3 if IS_SMALL else 20):
                optimiser.zero_grad()
                scores = model(tokens, lengths).transpose(1, 2)
                losses.append(nn.functional.cross_entropy(scores, tokens.roll(1, 1)))
                losses[-1].backward()
                optimiser.step()
            return torch.stack(losses), scores

        tokens = torch.randint(20, (len(lengths), int(lengths.max())))
        self.assert_agree(train, Tagger(8 if IS_SMALL else 128), tokens, tolerance=1e-3)

    def test_denoising_with_a_unet(self):
        def denoise(model, image):
            scheduler = diffusers.DDIMScheduler(clip_sample=False)
            scheduler.set_timesteps(50, image.device)
            for step in scheduler.timesteps[-(2 if IS_SMALL else 4) :]:
                image = scheduler.step(model(image, step).sample, step, image).prev_sample
            return [image]

        model = diffusers.UNet2DModel(
            block_out_channels=(8, 16) if IS_SMALL else (64, 128),
            down_block_types=("DownBlock2D", "AttnDownBlock2D"),
            up_block_types=("AttnUpBlock2D", "UpBlock2D"),
            layers_per_block=1 if IS_SMALL else 2,
            norm_num_groups=4 if IS_SMALL else 32,
        )
        with torch.no_grad():
            self.assert_agree(
                denoise, model.eval(), torch.randn(1, 3, *[8 if IS_SMALL else 32] * 2)
            )


if __name__ == "__main__":
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    unittest.main(argv=[word for word in sys.argv if word != "--small"], verbosity=2)
