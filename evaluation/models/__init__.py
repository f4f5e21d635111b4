from evaluation.models.meanings import *
from evaluation.models.scores import *
from evaluation.models.unknown_words import *
