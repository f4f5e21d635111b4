"""Builds COMET and xCOMET checkpoints with random weights. It runs in COMET's environment.

Its arguments are a folder, and a text file from which the tokeniser takes its letters.
"""

import sys
from pathlib import Path

import pytorch_lightning
import torch
import yaml
from comet.models import RegressionMetric, XCOMETMetric
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import XLMRobertaConfig, XLMRobertaTokenizerFast

folder, letters = Path(sys.argv[1]), sorted(set("".join(Path(sys.argv[2]).read_text().split())))
pieces = ["<s>", "<pad>", "</s>", "<unk>", "▁", *letters, "<mask>"]
tokeniser = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=3))
tokeniser.pre_tokenizer = pre_tokenizers.Metaspace()
tokeniser.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
encoder = folder / "encoder"
XLMRobertaTokenizerFast(tokenizer_object=tokeniser).save_pretrained(encoder)
XLMRobertaConfig(
    vocab_size=len(pieces),
    hidden_size=16,
    num_hidden_layers=1,
    num_attention_heads=2,
    intermediate_size=16,
    max_position_embeddings=514,
    initializer_range=0.5,
).save_pretrained(encoder)

shared = {
    "encoder_model": "XLM-RoBERTa",
    "pretrained_model": str(encoder),
    "hidden_sizes": [8],
    "load_pretrained_weights": False,
}
torch.manual_seed(1)
for name, model in {
    "tiny": RegressionMetric(**shared),
    "tiny-x": XCOMETMetric(**shared, word_layer=1),
}.items():
    (folder / name / "checkpoints").mkdir(parents=True)
    settings = dict(model.hparams)
    (folder / name / "hparams.yaml").write_text(yaml.safe_dump(settings))
    checkpoint = {
        "state_dict": model.state_dict(),
        "hyper_parameters": settings,
        "pytorch-lightning_version": pytorch_lightning.__version__,
    }
    torch.save(checkpoint, folder / name / "checkpoints" / "model.ckpt")
