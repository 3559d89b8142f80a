// Code generated from src/api by tests/generated. DO NOT EDIT.

package bli

// #include <bli.h>
import "C"

// Request: A job from files to files. Each is the command of that name.
type Request uint32

const (
	// A lexicon from two monolingual files: source, target, score and count. Inputs: SOURCE TARGET.
	RequestInduce Request = C.BLI_REQUEST_INDUCE

	// A lexicon from sentence pairs of raw text: source, target, score and count. Inputs: BITEXT [TARGET].
	RequestLexicon Request = C.BLI_REQUEST_LEXICON

	// One line of zero-based i-j word links per sentence pair, with words split at spaces. Inputs: BITEXT [TARGET].
	RequestAlign Request = C.BLI_REQUEST_ALIGN

	// The sentences of two files that translate each other, best first: score, source and target. Inputs: SOURCE TARGET.
	RequestMine Request = C.BLI_REQUEST_MINE

	// How well given pairs translate each other, in input order: score, source and target. Inputs: BITEXT [TARGET].
	RequestScore Request = C.BLI_REQUEST_SCORE

	// One unit-length f32 vector per line, as a NumPy .npy file. Inputs: TEXT.
	RequestEmbed Request = C.BLI_REQUEST_EMBED

	// One translation per line, by an mBART, NLLB or T5 model. Inputs: TEXT.
	RequestTranslate Request = C.BLI_REQUEST_TRANSLATE

	// fastText's skip-gram word vectors with subwords. Inputs: TEXT.
	RequestVectorsTrain Request = C.BLI_REQUEST_VECTORS_TRAIN

	// Two languages' word vectors mapped into one space, by VecMap. Inputs: SOURCE TARGET.
	RequestVectorsMap Request = C.BLI_REQUEST_VECTORS_MAP

	// Both languages' word vectors trained in one space, on sentence pairs. Inputs: BITEXT [TARGET].
	RequestVectorsJoint Request = C.BLI_REQUEST_VECTORS_JOINT

	// A lexicon from word vectors that share a space. Inputs: SOURCE TARGET.
	RequestVectorsLexicon Request = C.BLI_REQUEST_VECTORS_LEXICON

	// A folder with a phrase table and a language model for each direction, from monolingual text. Inputs: SOURCE TARGET.
	RequestSMTTrain Request = C.BLI_REQUEST_SMT_TRAIN

	// One phrase-based translation per line, as tokens between spaces. Inputs: SYSTEM TEXT.
	RequestSMTTranslate Request = C.BLI_REQUEST_SMT_TRANSLATE

	// Each line's log probability, to base 10, under an ARPA language model. Inputs: LANGUAGE_MODEL TEXT.
	RequestSMTScore Request = C.BLI_REQUEST_SMT_SCORE

	// Alignment error rate, precision and recall. In gold, i-j is a sure link and ipj a possible one. Inputs: GOLD FOUND.
	RequestEvalAlign Request = C.BLI_REQUEST_EVAL_ALIGN

	// Precision, recall and F1 of pairs mined with line numbers. Gold has two tab-separated line numbers. Inputs: GOLD
	// FOUND.
	RequestEvalMine Request = C.BLI_REQUEST_EVAL_MINE

	// P@1, P@5, P@10, F1 and coverage over every source word of the gold lexicon. Inputs: GOLD FOUND.
	RequestEvalLexicon Request = C.BLI_REQUEST_EVAL_LEXICON

	// Accuracy and coverage of word vectors on lines of four words: a is to b as c is to d. Inputs: GOLD FOUND.
	RequestEvalAnalogy Request = C.BLI_REQUEST_EVAL_ANALOGY

	// Corpus BLEU of translations, on the tokens between spaces. Inputs: GOLD FOUND.
	RequestEvalBLEU Request = C.BLI_REQUEST_EVAL_BLEU

	// A model in the cache, with every file checked. The output is the path of its folder. Inputs: [NAME].
	RequestModelFetch Request = C.BLI_REQUEST_MODEL_FETCH

	// A model as a small folder that needs no network. Inputs: [NAME].
	RequestModelExport Request = C.BLI_REQUEST_MODEL_EXPORT

	// A termbase from memories, bitexts or two monolingual files: best terms first, with their variants. Inputs: BITEXT.
	RequestTerms Request = C.BLI_REQUEST_TERMS

	// Lexicons and termbases merged, or in another format. Inputs: LEXICON.
	RequestConvert Request = C.BLI_REQUEST_CONVERT

	// The segments whose translation lacks a glossary's term: line, term, translation, source and target. Inputs: BITEXT
	// [TARGET].
	RequestCheck Request = C.BLI_REQUEST_CHECK

	// The sentence pairs of a document and its translation, in order: score, source and target. Inputs: SOURCE TARGET.
	RequestAlignSentences Request = C.BLI_REQUEST_ALIGN_SENTENCES

	// The good pairs of a corpus or memory, unchanged and in order. Inputs: BITEXT [TARGET].
	RequestFilter Request = C.BLI_REQUEST_FILTER

	// From a tagged source and a plain target, the target with the source's tags, a line each. Inputs: BITEXT [TARGET].
	RequestProject Request = C.BLI_REQUEST_PROJECT
)

// Stage: A part of the work, and the unit in which its progress is counted. More may be added.
type Stage uint32

const (
	// Downloading a model: bytes of one file.
	StageDownload Stage = C.BLI_STAGE_DOWNLOAD

	// Loading a model: layers.
	StageLoad Stage = C.BLI_STAGE_LOAD

	// Embedding: sentences.
	StageEmbed Stage = C.BLI_STAGE_EMBED

	// The nearest-neighbour search: pairs compared.
	StageSearch Stage = C.BLI_STAGE_SEARCH

	// Word alignment: sentence pairs.
	StageAlign Stage = C.BLI_STAGE_ALIGN

	// Counting words and links: sentence pairs, each twice.
	StageCount Stage = C.BLI_STAGE_COUNT

	// Training an aligner, a filter or word vectors: steps.
	StageTrain Stage = C.BLI_STAGE_TRAIN

	// Ranking translations: words embedded.
	StageRank Stage = C.BLI_STAGE_RANK

	// Translating: sentences.
	StageTranslate Stage = C.BLI_STAGE_TRANSLATE

	// Mapping word vectors: iterations.
	StageMap Stage = C.BLI_STAGE_MAP

	// Approximate search: vectors added to the index, or looked up in it.
	StageIndex Stage = C.BLI_STAGE_INDEX

	// Reading input files: lines.
	StageRead Stage = C.BLI_STAGE_READ

	// Writing output files. It has no unit.
	StageWrite Stage = C.BLI_STAGE_WRITE
)

// NoteKind: What a note is about. More may be added.
type NoteKind uint32

const (
	// How the result came about, or how to get a better one.
	NoteKindAdvice NoteKind = C.BLI_NOTE_KIND_ADVICE

	// Input that was left out.
	NoteKindSkipped NoteKind = C.BLI_NOTE_KIND_SKIPPED

	// Text that was cut at a limit on its length.
	NoteKindCut NoteKind = C.BLI_NOTE_KIND_CUT

	// Why the CPU was taken although there is a GPU.
	NoteKindDevice NoteKind = C.BLI_NOTE_KIND_DEVICE

	// A reason to doubt the result.
	NoteKindWarning NoteKind = C.BLI_NOTE_KIND_WARNING
)

// Margin: How a pair's cosine is set against the mean cosine of both sentences' neighbours.
type Margin uint32

const (
	// The cosine over the mean cosine of both sentences' neighbours.
	MarginRatio Margin = C.BLI_MARGIN_RATIO

	// The cosine minus that mean.
	MarginDistance Margin = C.BLI_MARGIN_DISTANCE

	// The cosine itself.
	MarginAbsolute Margin = C.BLI_MARGIN_ABSOLUTE
)

// Retrieval: Which best matches become pairs.
type Retrieval uint32

const (
	// The best pairs of both directions, each sentence used once.
	RetrievalMax Retrieval = C.BLI_RETRIEVAL_MAX

	// Sentences that are each other's best.
	RetrievalIntersect Retrieval = C.BLI_RETRIEVAL_INTERSECT

	// The best target of each source.
	RetrievalForward Retrieval = C.BLI_RETRIEVAL_FORWARD

	// The best source of each target.
	RetrievalBackward Retrieval = C.BLI_RETRIEVAL_BACKWARD
)

// Aligner: How words are linked.
type Aligner uint32

const (
	// The default: context, or the method of a trained aligner.
	AlignerDefault Aligner = C.BLI_ALIGNER_DEFAULT

	// Words that are each other's best match (SimAlign).
	AlignerArgmax Aligner = C.BLI_ALIGNER_ARGMAX

	// Argmax, then a second round for the words left over (SimAlign).
	AlignerItermax Aligner = C.BLI_ALIGNER_ITERMAX

	// Words whose row and column softmaxes both pass a threshold (awesome-align).
	AlignerSoftmax Aligner = C.BLI_ALIGNER_SOFTMAX

	// Softmaxes over three layers, with neighbouring links supporting each other. The most accurate.
	AlignerContext Aligner = C.BLI_ALIGNER_CONTEXT

	// The one-to-one links of the greatest total similarity (SimAlign).
	AlignerMatch Aligner = C.BLI_ALIGNER_MATCH

	// Argmax, grown by a small network that is trained on the corpus.
	AlignerMLP Aligner = C.BLI_ALIGNER_MLP

	// A statistical model that is trained on the corpus and needs no encoder.
	AlignerFastAlign Aligner = C.BLI_ALIGNER_FAST_ALIGN
)

// Level: What alignment compares.
type Level uint32

const (
	// Subwords are linked, and two words are linked if any of their subwords are.
	LevelSubword Level = C.BLI_LEVEL_SUBWORD

	// Each word's subword states are averaged first.
	LevelWord Level = C.BLI_LEVEL_WORD
)

// Symmetrization: How fast_align combines its two directions, by the names of atools.
type Symmetrization uint32

const (
	// grow-diag, then links of either direction whose words are both unlinked.
	SymmetrizeGrowDiagFinalAnd Symmetrization = C.BLI_SYMMETRIZE_GROW_DIAG_FINAL_AND

	// grow-diag, then links of either direction with an unlinked word.
	SymmetrizeGrowDiagFinal Symmetrization = C.BLI_SYMMETRIZE_GROW_DIAG_FINAL

	// The intersection, grown by links of either direction that touch it and have an unlinked word.
	SymmetrizeGrowDiag Symmetrization = C.BLI_SYMMETRIZE_GROW_DIAG

	// Links found in both directions.
	SymmetrizeIntersect Symmetrization = C.BLI_SYMMETRIZE_INTERSECT

	// Links found in either direction.
	SymmetrizeUnion Symmetrization = C.BLI_SYMMETRIZE_UNION

	// At most one link for each target word.
	SymmetrizeForward Symmetrization = C.BLI_SYMMETRIZE_FORWARD

	// At most one link for each source word.
	SymmetrizeReverse Symmetrization = C.BLI_SYMMETRIZE_REVERSE
)

// Preset: A set of defaults for the other options.
type Preset uint32

const (
	// Whatever measures best. Results may improve from release to release.
	PresetBest Preset = C.BLI_PRESET_BEST

	// The recipe of Shi, Zettlemoyer and Wang 2021, or for word vectors that of Marie and Fujita 2019.
	PresetPaper Preset = C.BLI_PRESET_PAPER
)

// Method: How two monolingual corpora become a lexicon.
type Method uint32

const (
	// Find the sentences that translate each other.
	MethodMine Method = C.BLI_METHOD_MINE

	// Translate the sentences, for corpora that share no translations.
	MethodGenerate Method = C.BLI_METHOD_GENERATE

	// Do both.
	MethodBoth Method = C.BLI_METHOD_BOTH

	// Train word vectors for each language and map them onto each other. It needs no model.
	MethodMap Method = C.BLI_METHOD_MAP

	// From those, learn to translate the corpora, and train joint vectors on the translations.
	MethodJoint Method = C.BLI_METHOD_JOINT

	// The same as joint, with SENTID's vectors in place of BIVEC's.
	MethodJointSentID Method = C.BLI_METHOD_JOINT_SENTID
)

// Device: Where a model runs.
type Device uint32

const (
	// The first GPU that can do the job. Otherwise the CPU, and a note says why.
	DeviceAuto Device = C.BLI_DEVICE_AUTO

	DeviceCPU Device = C.BLI_DEVICE_CPU

	// An NVIDIA GPU.
	DeviceCUDA Device = C.BLI_DEVICE_CUDA
)

// Precision: A model's arithmetic.
type Precision uint32

const (
	// f16 on a GPU; on the CPU, int8 for models known to keep their quality, otherwise f32.
	PrecisionAuto Precision = C.BLI_PRECISION_AUTO

	// The CPU's exact arithmetic.
	PrecisionF32 Precision = C.BLI_PRECISION_F32

	// The CPU's fast arithmetic.
	PrecisionInt8 Precision = C.BLI_PRECISION_INT8

	// A GPU's usual arithmetic.
	PrecisionF16 Precision = C.BLI_PRECISION_F16

	// A Hopper GPU's fast arithmetic, for BERT and XLM-R encoders.
	PrecisionFP8 Precision = C.BLI_PRECISION_FP8
)

// BitextFormat: The format of a file of sentence pairs.
type BitextFormat uint32

const (
	// The default: by its extension or first bytes.
	BitextAuto BitextFormat = C.BLI_BITEXT_AUTO

	// `source ||| target`, or tab-separated columns.
	BitextLines BitextFormat = C.BLI_BITEXT_LINES

	// A spreadsheet's export, with commas, semicolons or tabs.
	BitextCSV BitextFormat = C.BLI_BITEXT_CSV

	// gettext.
	BitextPO BitextFormat = C.BLI_BITEXT_PO

	// TMX, or XLIFF 1.2 or 2.
	BitextXML BitextFormat = C.BLI_BITEXT_XML
)

// Words: What counts as a word.
type Words uint32

const (
	// The text is raw. Words are found by Unicode's rules, in Chinese, Japanese and Thai too, and each punctuation mark is
	// one.
	WordsRaw Words = C.BLI_WORDS_RAW

	// The text is tokenised. Words are what lies between ASCII spaces, tabs and line breaks.
	WordsSpaces Words = C.BLI_WORDS_SPACES
)

// Side: One of the two languages.
type Side uint32

const (
	SideSource Side = C.BLI_SOURCE

	SideTarget Side = C.BLI_TARGET
)

// LexiconFormat: The format of a lexicon file.
type LexiconFormat uint32

const (
	// The default: by the output's extension, or else tsv.
	LexiconFormatAuto LexiconFormat = C.BLI_LEXICON_FORMAT_AUTO

	// Source, target, score and count, between tabs.
	LexiconFormatTSV LexiconFormat = C.BLI_LEXICON_FORMAT_TSV

	// Source and target in lower case.
	LexiconFormatMUSE LexiconFormat = C.BLI_LEXICON_FORMAT_MUSE

	// For spreadsheets.
	LexiconFormatCSV LexiconFormat = C.BLI_LEXICON_FORMAT_CSV

	// JSON Lines, with features and example sentences.
	LexiconFormatJSONL LexiconFormat = C.BLI_LEXICON_FORMAT_JSONL

	// TBX-Basic, for terminology tools.
	LexiconFormatTBX LexiconFormat = C.BLI_LEXICON_FORMAT_TBX

	// A page on which to search, check and export the entries.
	LexiconFormatHTML LexiconFormat = C.BLI_LEXICON_FORMAT_HTML

	// A lexical table of p(target | source), which Marian takes as a shortlist.
	LexiconFormatMarian LexiconFormat = C.BLI_LEXICON_FORMAT_MARIAN

	// The same of p(source | target).
	LexiconFormatMarianReverse LexiconFormat = C.BLI_LEXICON_FORMAT_MARIAN_REVERSE
)

// PairFormat: The format of a file of scored sentence pairs.
type PairFormat uint32

const (
	// The default: by the output's extension, or else tsv.
	PairFormatAuto PairFormat = C.BLI_PAIR_FORMAT_AUTO

	// Score, source and target, between tabs.
	PairFormatTSV PairFormat = C.BLI_PAIR_FORMAT_TSV

	// For spreadsheets.
	PairFormatCSV PairFormat = C.BLI_PAIR_FORMAT_CSV

	// A translation memory.
	PairFormatTMX PairFormat = C.BLI_PAIR_FORMAT_TMX
)

// JointMethod: How two languages' word vectors are trained in one space.
type JointMethod uint32

const (
	// A word predicts its own context and that of the word that it is linked to.
	JointMethodBivec JointMethod = C.BLI_JOINT_METHOD_BIVEC

	// A word predicts which sentence pairs it occurs in.
	JointMethodSentID JointMethod = C.BLI_JOINT_METHOD_SENTID
)

// VectorRetrieval: How a word's translations are ranked by word vectors.
type VectorRetrieval uint32

const (
	// The cosine, less what makes either word near to many.
	VectorRetrievalCSLS VectorRetrieval = C.BLI_VECTOR_RETRIEVAL_CSLS

	// CSLS, less a cost for a translation that is much rarer than its source, as misspellings are, and plus a gain for one
	// that is spelled like it.
	VectorRetrievalFrequency VectorRetrieval = C.BLI_VECTOR_RETRIEVAL_FREQUENCY

	// The cosine.
	VectorRetrievalNearest VectorRetrieval = C.BLI_VECTOR_RETRIEVAL_NEAREST
)

// Pooling: How token states become a sentence's vector.
type Pooling uint32

const (
	// The mean of the last layer.
	PoolingMean Pooling = C.BLI_POOLING_MEAN

	// The first token's state, which MEXMA wants.
	PoolingCls Pooling = C.BLI_POOLING_CLS

	// Each dimension's greatest value.
	PoolingMax Pooling = C.BLI_POOLING_MAX

	// The last token's state.
	PoolingLast Pooling = C.BLI_POOLING_LAST
)
