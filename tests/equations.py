"""The models of the paper, one question, one sentence and one word at a time. Slow, and easy to check by eye."""

import torch

from deduction.sentences import split_sentences
from modeling_ima.theory_batch import SENTENCE_END


def gru(cell, x, h):
    x_reset, x_keep, x_new = (cell.weight_ih @ x + cell.bias_ih).chunk(3)
    h_reset, h_keep, h_new = (cell.weight_hh @ h + cell.bias_hh).chunk(3)
    reset, keep = torch.sigmoid(x_reset + h_reset), torch.sigmoid(x_keep + h_keep)
    return (1 - keep) * torch.tanh(x_new + reset * h_new) + keep * h


def word_vectors(model, tokenizer, sentence):
    return [model.embeddings.weight[i] for i in tokenizer(sentence)["input_ids"] if i != SENTENCE_END]


def encoder_states(model, words):
    """Equation 1, read backwards."""
    states = [words[0].new_zeros(model.config.hidden_size)]
    for word in reversed(words):
        states.append(gru(model.encoder, word, states[-1]))
    return states[1:]


def score(model, s, q, r):
    w = torch.cat([s, q, r, (s - r) ** 2, s * r])  # equation 2
    return model.scorer.score(torch.tanh(model.scorer.features(w)))[0]


def ima(model, sentences, question):
    config = model.config
    q = encoder_states(model, question)[-1]
    rules = [encoder_states(model, words)[-1] for words in sentences]
    s, attentions = q, []
    for _ in range(config.num_iterations):
        scores = torch.stack([score(model, s, q, r) for r in rules])
        if config.gate in ("sequential", "softmax_sum"):
            attention = torch.exp(scores) / torch.exp(scores).sum()  # equation 6
        else:
            attention = torch.sigmoid(scores)  # equation 3
        proposals = []
        for words, r in zip(sentences, rules, strict=True):
            h = s
            for x in words if config.unifier == "words" else [r]:
                h = gru(model.unifier, x, h)  # equation 4
            proposals.append(h)
        if config.gate == "sequential":
            for g, proposal in zip(attention, proposals, strict=True):
                s = g * proposal + (1 - g) * s  # equation 7
        else:
            total = sum(a * proposal for a, proposal in zip(attention, proposals, strict=True))  # equation 5
            g = torch.sigmoid(model.gate(torch.cat([total, s]))) if config.gate == "scalar" else 1
            s = g * total + (1 - g) * s
        attentions.append(attention)
    return model.classifier(s)[0], attentions


def dmn(model, sentences, question):
    q = encoder_states(model, question)[-1]
    rules = [encoder_states(model, words)[-1] for words in sentences]
    s, attentions = q, []
    for _ in range(model.config.num_iterations):
        gates = torch.stack([torch.sigmoid(score(model, s, q, r)) for r in rules])
        for g, r in zip(gates, rules, strict=True):
            s = g * gru(model.episode, r, s) + (1 - g) * s
        attentions.append(gates)
    return model.classifier(s)[0], attentions


def mac(model, sentences, question):
    def attend(scores, values):
        weights = torch.cat(scores).softmax(0)
        return sum(w * value for w, value in zip(weights, values, strict=True)), weights

    words = encoder_states(model, question)
    q = words[-1]
    rules = [encoder_states(model, sentence)[-1] for sentence in sentences]
    controls, memories, attentions = [q], [q], []
    for step in model.question_steps(q).split(len(q))[: model.config.num_iterations]:
        m = memories[-1]
        query = model.control_query(torch.cat([controls[-1], step]))
        c, _ = attend([model.control_score(query * word) for word in words], words)
        merged = [model.read_merge(torch.cat([model.read_memory(m) * model.read_sentence(r), r])) for r in rules]
        read, attention = attend([model.read_score(c * each) for each in merged], rules)
        past, _ = attend([model.past_score(c * earlier) for earlier in controls], memories)
        written = model.past_merge(torch.cat([past, model.write_merge(torch.cat([read, m]))]))
        g = torch.sigmoid(model.write_gate(c))
        controls.append(c)
        memories.append(g * m + (1 - g) * written)
        attentions.append(attention)
    return model.classifier(torch.cat([q, memories[-1]]))[0], attentions


def lstm(model, sentences, question):
    _, state = model.question_reader(torch.stack(question))
    for words in sentences:
        _, state = model.context_reader(torch.stack([*words, model.embeddings.weight[SENTENCE_END]]), state)
    return model.classifier(state[0][0])[0], None


def logit_and_attentions(model, tokenizer, context, question):
    sentences = [word_vectors(model, tokenizer, sentence) for sentence in split_sentences(context)]
    equations = {"ima": ima, "ima-dmn": dmn, "ima-mac": mac, "ima-lstm": lstm}[model.config.model_type]
    return equations(model, sentences, word_vectors(model, tokenizer, question))
