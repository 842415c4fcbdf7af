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
