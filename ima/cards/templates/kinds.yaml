# What the cards say of each kind of model.
ima-glove-ga:
  title: IMA-GloVe-GA
  summary: >-
    Iterative memory attention. A GRU encodes the question and each sentence. Each iteration scores the sentences against
    the state, and a second GRU proposes a new state for each sentence. Gates blend the proposals into the state.
  limits:
    - &words A word outside its vocabulary is known by its spelling alone, and matched well only after training with substitution.
    - &state Its state is one vector, updated a fixed number of times, so long proofs and conjunctions are hard.
    - With the paper's gate, an answer can depend on the order of the sentences.
ima-glove:
  title: IMA-GloVe
  summary: >-
    Iterative memory attention. A GRU encodes the question and each sentence. Each iteration scores the sentences against
    the state, and a second GRU proposes a new state for each sentence. Sigmoid scores weight the sum of the proposals.
  limits: [*words, *state]
imasm-glove:
  title: IMASM-GloVe
  summary: >-
    Iterative memory attention. A GRU encodes the question and each sentence. Each iteration scores the sentences against
    the state, and a second GRU proposes a new state for each sentence. Softmax scores weight the sum of the proposals.
  limits: [*words, *state]
dmn-glove:
  title: DMN-GloVe
  summary: A dynamic memory network. In each iteration a GRU sweeps the sentences, and attention gates its updates.
  limits: [*words, *state, An answer can depend on the order of the sentences.]
mac-glove:
  title: MAC-GloVe
  summary: >-
    A memory, attention and composition network. Each iteration attends to the question's words, reads the sentences, and
    writes what it read to a memory.
  limits: [*words, *state]
lstm-glove:
  title: LSTM-GloVe
  summary: A baseline without attention. One LSTM reads the question and starts a second, which reads the context.
  limits: [*words, "It reads the context once, so an answer can depend on the order of the sentences."]
ima-wm:
  title: IMA-WM
  summary: >-
    Iterative memory attention with a word memory. A GRU cuts each sentence into phrases, which read and write a memory
    that is keyed by their words, until it stops changing. It learns from labels alone, with no parser, logical forms or
    proofs. It is not one of the paper's models.
  built_in:
    - Which words are the same, the -s of plurals and verbs, and which words a theory uses as names or as kinds.
    - The list of function words. A key of the memory never spans one, unless it is an article.
    - Bindings, so that the memory holds each key once for each name.
    - A cell of the memory takes the maximum of what is written to it.
    - Inhibition reads the last fixed point, so that no iteration undoes another.
  learned:
    - Where phrases begin and end, and whom each is about.
    - What "and", "or" and "not" do.
    - Which words are variables.
    - Which part of a sentence is its conclusion.
  limits:
    - A rule can have one variable. It does not compare numbers, and synonyms do not match.
    - A phrase is matched whole, so "a strong swimmer" is not "a swimmer".
    - It answers English unlike its training data too, with no warning.
    - A sentence can have at most 128 words.
ima-fc:
  title: IMA-FC
  summary: >-
    Iterative memory with forward chaining. A network reads each sentence into conditions and conclusions, and a memory of
    truth values is updated until nothing changes. It is not one of the paper's models.
  limits:
    - >-
      It learns from each training sentence's logical form as well as from answers, and its way of chaining rules is built
      in. The paper's models and RoBERTa get neither, so their scores are not like for like.
    - It matches phrases by their words. Synonyms and paraphrases do not match, and it gives no warning.
    - >-
      It leaves out rules with two variables, "or" in a conclusion, "some" and "only", and it never compares numbers.
      `ima ask` warns of these; the logits do not.
    - Its confidence is not calibrated, and a misreading can be confident.
transformer:
  title: Fine-tuned transformer
  summary: A pretrained transformer, fine-tuned to classify a context and a question as a pair of texts.
  limits: [&window "A context that does not fit the model's window loses its end."]
roberta-large:
  title: RoBERTa-Large
  summary: >-
    The paper's pretrained baseline, `FacebookAI/roberta-large`. A pretrained transformer, fine-tuned to classify a context
    and a question as a pair of texts.
  limits: [*window]
own:
  title: Custom classifier
  summary: A model class of its author's own, trained to classify a context and a question as a pair of texts.
  limits: [*window]
