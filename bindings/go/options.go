// Code generated from src/api by tests/generated. DO NOT EDIT.

package bli

// #include <bli.h>
import "C"

// Options: The options of all jobs. A call on text in memory uses those of the stages that it runs. A request on files
// refuses any that it would ignore. Zero means the default.
type Options struct {
	// How two monolingual corpora become a lexicon.
	Method Method

	// The defaults of the other options.
	Preset Preset

	// The random seed of training and sampling. Training word vectors repeats exactly only on one thread. Default: 0.
	RandomSeed uint64

	// The language to embed the text as, which matters to the encoders of mBART and NLLB. Default: the source, unless only
	// TargetLanguage is given.
	Side Side

	// Take each line of the documents as a sentence.
	Presplit bool

	// How readily a pair is rejected. From 0 to 1. Default: 0.5.
	Strictness *float32

	// The format of the lexicon. Default: by the output's extension, or else tsv.
	LexiconFormat LexiconFormat

	// Also write a page on which to search, check and export the entries.
	ReportPage string

	// The format of the scored pairs. Default: by the output's extension, or else tsv.
	PairFormat PairFormat

	// A file for the source side alone: its sentences, line for line with the target's, or its word vectors.
	SourceOutput string

	// The same for the target side.
	TargetOutput string

	// Append the two one-based line numbers to each pair. Those of a group of sentences are joined by commas.
	LineNumbers bool

	// Append the two ids, where the files have an id and a tab before each sentence, as BUCC's do.
	IDs bool

	// Write what is left out to this file: line, reason, source and target.
	Rejected string

	// Write each link as i-j-score.
	LinkScores bool

	// Draw each pair's links as a grid of its words, under its line.
	DrawLinks bool

	// Keep what the lexical tables of Moses and Marian are saved from.
	KeepTables bool

	// Also write the lexical table of p(source | target).
	ReverseTable string

	// The example sentences to keep for each entry. Default: 3 for JSON Lines, TBX, HTML and a lexicon that a request on
	// files returns; otherwise none.
	Examples uint32

	// The source language, such as de, for files and models that have several, and for the files that are written.
	SourceLanguage string

	// The target language.
	TargetLanguage string

	// The encoding of files that are neither UTF-8 nor marked as UTF-16, such as windows-1252.
	Encoding string

	// Read a malformed line as blank, and count it.
	KeepGoing bool

	// The format of a file of sentence pairs. Default: by its extension or first bytes.
	BitextFormat BitextFormat

	// The source's and the target's column in a file that has more, by number or name, such as 3,4.
	Columns string

	// Whether the text is tokenised, so that words are what lies between spaces. Lexical tables always take it so.
	Words Words

	// Take the links from this file, which indexes words split at spaces, and open no model.
	Links string

	// The gold links count words from one.
	OneBased bool

	// The links to score count words from one.
	OneBasedFound bool

	// The gold links have the target word first.
	ReverseGold bool

	// Count possible links as sure.
	AllSure bool

	// Leave possible links out.
	IgnorePossible bool

	// Keep at most this many translations of a word. Default: all that score enough; from files of word vectors, 1.
	Top uint32

	// Leave out entries that score below this. From 0 to 1. Default: 0.2 for a word's best translation, 0.3 for its
	// others; none in a termbase.
	MinScore *float32

	// Leave out entries with fewer links. 1 keeps only words that were linked in sentence pairs.
	MinCount uint32

	// A filter that was trained earlier, in place of a seed lexicon.
	Filter *Filter

	// Add terms of up to this many words on a side. From 1 to 8. Default: 1; in a termbase, 4 in the source.
	MaxWords uint32

	// Save the filter that is trained on a seed lexicon.
	SaveFilter string

	// Use a saved filter in place of a seed lexicon.
	LoadFilter string

	// Leave out the source terms of this lexicon, termbase or list, in any of their forms.
	Exclude string

	// A list of further function words, of either language. No term starts or ends with one.
	StopWords string

	// Two files of text translate each other line by line, and need no mining.
	LineByLine bool

	// The lexicon or termbase whose translations must be used.
	Glossary string

	// Use only so many of each language's commonest words, in word retrieval or from files of word vectors. Default:
	// 100000 in retrieval; all in a file.
	MaxVocabulary uint64

	// Known translations, to train a filter on or to map word vectors by.
	SeedLexicon *Lexicon

	// A file of known translations, to train a filter on or to map word vectors by.
	SeedLexiconFile string

	// How translations are ranked by word vectors.
	VectorRetrieval VectorRetrieval

	// Nearest neighbours of each sentence. From 1 to 64. Default: 4.
	Neighbours uint32

	// How a pair's cosine is set against its neighbours'.
	Margin Margin

	// Search approximately, in the index of a FAISS factory string such as PCA128,IVF4096,PQ64x4fs. It needs a build with
	// FAISS.
	Index string

	// The index's search parameters. Default: nprobe=16,efSearch=64.
	IndexParameters string

	// Which best matches become pairs.
	Retrieval Retrieval

	// Keep the mined pairs that score over this. Default: where the scores rise above chance.
	Threshold *float32

	// Keep only this share, the best, of all mined pairs or of those over Threshold. From 0 to 1.
	KeepShare float32

	// Ready-made vectors of the source: for mining one for each line, as .npy or raw floats; for phrase-based translation
	// mapped word vectors.
	SourceVectors string

	// The same for the target.
	TargetVectors string

	// The values in a vector, which raw floats need. LASER's have 1024.
	VectorWidth uint32

	// Raw floats have 16 bits, not 32.
	FP16 bool

	// How words are linked. Default: context, or the method of a trained aligner.
	Aligner Aligner

	// What alignment compares.
	Level Level

	// The encoder layer that alignment compares, or the first of several that it averages. Layer 0 is the embeddings.
	// Default: the model's best.
	FirstLayer uint32

	// The number of layers from FirstLayer on.
	LayerCount uint32

	// How much argmax, itermax and match prefer words at similar positions. From 0 to 1. Default: 0.
	Distortion float32

	// The score that a link of the context or softmax aligner must exceed. From 0 to 1. Default: what suits the model.
	LinkThreshold float32

	// How fast-align combines its two directions.
	Symmetrization Symmetrization

	// Align with this trained aligner, and train none.
	TrainedAligner *TrainedAligner

	// Save what mlp or fast-align learns.
	SaveAligner string

	// Align with a saved aligner, and train none.
	LoadAligner string

	// An open translation model.
	Translator *Translator

	// The beam width of translation. 1 is greedy search. From 1 to 32. Default: the model's.
	Beam uint32

	// Sample each token from the likeliest that hold this share of the probability. From 0 to 1.
	TopP float32

	// The most tokens in a translation. Default: the model's, or else 16 more than three times the source's.
	MaxLength uint64

	// The mBART, NLLB or T5 model to open: a name on the Hugging Face hub, or a folder.
	TranslatorModel string

	// What a T5 model reads before each sentence. {source} and {target} stand for the languages, as in <2{target}>.
	// Default: what the model lists for the two languages.
	Prefix string

	// Save the generated sentence pairs, as two tab-separated columns.
	SaveBitext string

	// The values in a word vector. From 1 to 4096. Default: 100, or 300 from 30 million words on.
	Dimension uint32

	// Passes over the text. From 1 to 100000. Default: 5 to 50, more for less text; bivec 5, sentid 100.
	Epochs uint32

	// The farthest word of a context. From 1 to 100. Default: 5.
	Window uint32

	// Negative samples for each true word. From 1 to 100. Default: 5; sentid 1.
	Negatives uint32

	// Rarer words get no vector. Default: 5.
	MinWordCount uint64

	// The commonest words, from which self-learning finds the mapping. Default: 20000; from text, only those that occur 20
	// times.
	MapVocabulary uint32

	// Only start from the seed lexicon, and go on by self-learning.
	SelfLearning bool

	// Start from the words that are spelled the same.
	Identical bool

	// How the joint word vectors are trained.
	JointMethod JointMethod

	// Rounds of back-translation. Default: 4.
	Refinements *uint32

	// The most sentences that a round translates in each direction. Default: a third, from 50000 to 2000000.
	Sample uint32

	// Also write step-N.tsv after each round, with each source word's likeliest one-word translation.
	SaveSteps bool

	// Translate from the target language.
	Reverse bool

	// A Moses phrase table in place of the system's.
	PhraseTable string

	// An ARPA language model in place of the system's.
	LanguageModel string

	// The hypotheses that the phrase-based decoder scores for each number of covered words. Default: 100.
	DecoderBeam uint32

	// The farthest jump between phrases. From 0 to 30. Default: 6.
	DistortionLimit *uint32

	// The most memory that a call and its model hold. The rest goes to scratch files, and what cannot is refused. Default:
	// three quarters of the machine's or cgroup's, and nothing is refused.
	MemoryLimit uint64

	// Keep finished work in this folder, and resume from what it holds. One call uses it at a time.
	WorkDir string

	// The encoder to open: a name on the Hugging Face hub, perhaps with @REVISION, or a folder. Default:
	// sentence-transformers/LaBSE.
	Model string

	// The folder of a PEFT LoRA adapter for the encoder. It changes word alignment, and nothing else.
	Adapter string

	// How a sentence's vector is made, for an encoder without modules.json.
	Pooling Pooling

	// Where models from the hub are kept. Default: the cache that Python's huggingface_hub uses.
	CacheDir string

	// Where a model or a search runs.
	Device Device

	// Which GPU, counted from 0, if Device is cuda.
	DeviceIndex uint32

	// The model's arithmetic.
	Precision Precision

	// The CPU threads of a model that is opened, or of work without one. Default: one for each core.
	Threads uint32

	// Keep each pair's similarity matrix, with the context, argmax, itermax or match aligner.
	KeepSimilarities bool

	// A number for the shard that is aligned as a part. It is needed only where two shards have the same pairs.
	Shard uint64
}

func (o *Options) apply(c *call) {
	if o == nil {
		return
	}
	to := &C.bli_options{struct_size: C.sizeof_bli_options}
	to.method = C.bli_method(o.Method)
	to.preset = C.bli_preset(o.Preset)
	to.random_seed = C.uint64_t(o.RandomSeed)
	to.side = C.bli_side(o.Side)
	if o.Presplit {
		to.presplit = 1
	}
	if o.Strictness != nil {
		to.has_strictness, to.strictness = 1, C.float(*o.Strictness)
	}
	to.lexicon_format = C.bli_lexicon_format(o.LexiconFormat)
	to.report_page = c.label(o.ReportPage)
	to.pair_format = C.bli_pair_format(o.PairFormat)
	to.source_output = c.label(o.SourceOutput)
	to.target_output = c.label(o.TargetOutput)
	if o.LineNumbers {
		to.line_numbers = 1
	}
	if o.IDs {
		to.ids = 1
	}
	to.rejected = c.label(o.Rejected)
	if o.LinkScores {
		to.link_scores = 1
	}
	if o.DrawLinks {
		to.draw_links = 1
	}
	if o.KeepTables {
		to.keep_tables = 1
	}
	to.reverse_table = c.label(o.ReverseTable)
	to.examples = C.uint32_t(o.Examples)
	to.source_language = c.label(o.SourceLanguage)
	to.target_language = c.label(o.TargetLanguage)
	to.encoding = c.label(o.Encoding)
	if o.KeepGoing {
		to.keep_going = 1
	}
	to.bitext_format = C.bli_bitext_format(o.BitextFormat)
	to.columns = c.label(o.Columns)
	to.words = C.bli_words(o.Words)
	to.links = c.label(o.Links)
	if o.OneBased {
		to.one_based = 1
	}
	if o.OneBasedFound {
		to.one_based_found = 1
	}
	if o.ReverseGold {
		to.reverse_gold = 1
	}
	if o.AllSure {
		to.all_sure = 1
	}
	if o.IgnorePossible {
		to.ignore_possible = 1
	}
	to.top = C.uint32_t(o.Top)
	if o.MinScore != nil {
		to.has_min_score, to.min_score = 1, C.float(*o.MinScore)
	}
	to.min_count = C.uint32_t(o.MinCount)
	if o.Filter != nil {
		to.filter = borrow(c, o.Filter.handle)
	}
	to.max_words = C.uint32_t(o.MaxWords)
	to.save_filter = c.label(o.SaveFilter)
	to.load_filter = c.label(o.LoadFilter)
	to.exclude = c.label(o.Exclude)
	to.stop_words = c.label(o.StopWords)
	if o.LineByLine {
		to.line_by_line = 1
	}
	to.glossary = c.label(o.Glossary)
	to.max_vocabulary = C.uint64_t(o.MaxVocabulary)
	if o.SeedLexicon != nil {
		to.seed_lexicon = borrow(c, o.SeedLexicon.handle)
	}
	to.seed_lexicon_file = c.label(o.SeedLexiconFile)
	to.vector_retrieval = C.bli_vector_retrieval(o.VectorRetrieval)
	to.neighbours = C.uint32_t(o.Neighbours)
	to.margin = C.bli_margin(o.Margin)
	to.index = c.label(o.Index)
	to.index_parameters = c.label(o.IndexParameters)
	to.retrieval = C.bli_retrieval(o.Retrieval)
	if o.Threshold != nil {
		to.has_threshold, to.threshold = 1, C.float(*o.Threshold)
	}
	to.keep_share = C.float(o.KeepShare)
	to.source_vectors = c.label(o.SourceVectors)
	to.target_vectors = c.label(o.TargetVectors)
	to.vector_width = C.uint32_t(o.VectorWidth)
	if o.FP16 {
		to.fp16 = 1
	}
	to.aligner = C.bli_aligner(o.Aligner)
	to.level = C.bli_level(o.Level)
	to.first_layer = C.uint32_t(o.FirstLayer)
	to.layer_count = C.uint32_t(o.LayerCount)
	to.distortion = C.float(o.Distortion)
	to.link_threshold = C.float(o.LinkThreshold)
	to.symmetrization = C.bli_symmetrization(o.Symmetrization)
	if o.TrainedAligner != nil {
		to.trained_aligner = borrow(c, o.TrainedAligner.handle)
	}
	to.save_aligner = c.label(o.SaveAligner)
	to.load_aligner = c.label(o.LoadAligner)
	if o.Translator != nil {
		to.translator = borrow(c, o.Translator.handle)
	}
	to.beam = C.uint32_t(o.Beam)
	to.top_p = C.float(o.TopP)
	to.max_length = C.uint64_t(o.MaxLength)
	to.translator_model = c.label(o.TranslatorModel)
	to.prefix = c.label(o.Prefix)
	to.save_bitext = c.label(o.SaveBitext)
	to.dimension = C.uint32_t(o.Dimension)
	to.epochs = C.uint32_t(o.Epochs)
	to.window = C.uint32_t(o.Window)
	to.negatives = C.uint32_t(o.Negatives)
	to.min_word_count = C.uint64_t(o.MinWordCount)
	to.map_vocabulary = C.uint32_t(o.MapVocabulary)
	if o.SelfLearning {
		to.self_learning = 1
	}
	if o.Identical {
		to.identical = 1
	}
	to.joint_method = C.bli_joint_method(o.JointMethod)
	if o.Refinements != nil {
		to.has_refinements, to.refinements = 1, C.uint32_t(*o.Refinements)
	}
	to.sample = C.uint32_t(o.Sample)
	if o.SaveSteps {
		to.save_steps = 1
	}
	if o.Reverse {
		to.reverse = 1
	}
	to.phrase_table = c.label(o.PhraseTable)
	to.language_model = c.label(o.LanguageModel)
	to.decoder_beam = C.uint32_t(o.DecoderBeam)
	if o.DistortionLimit != nil {
		to.has_distortion_limit, to.distortion_limit = 1, C.uint32_t(*o.DistortionLimit)
	}
	c.control.memory_limit = C.uint64_t(o.MemoryLimit)
	c.control.work_dir = c.label(o.WorkDir)
	to.model = c.label(o.Model)
	to.adapter = c.label(o.Adapter)
	to.pooling = C.bli_pooling(o.Pooling)
	to.cache_dir = c.label(o.CacheDir)
	to.device = C.bli_device(o.Device)
	to.device_index = C.uint32_t(o.DeviceIndex)
	to.precision = C.bli_precision(o.Precision)
	to.threads = C.uint32_t(o.Threads)
	if o.KeepSimilarities {
		to.keep_similarities = 1
	}
	to.shard = C.uint64_t(o.Shard)
	c.options = to
}

// ModelOptions: Where and how a model runs. The encoders of mBART and NLLB must be told both languages. Zero means the
// default.
type ModelOptions struct {
	// The source language, such as de, for files and models that have several, and for the files that are written.
	SourceLanguage string

	// The target language.
	TargetLanguage string

	// The folder of a PEFT LoRA adapter for the encoder. It changes word alignment, and nothing else.
	Adapter string

	// How a sentence's vector is made, for an encoder without modules.json.
	Pooling Pooling

	// Where models from the hub are kept. Default: the cache that Python's huggingface_hub uses.
	CacheDir string

	// Where a model or a search runs.
	Device Device

	// Which GPU, counted from 0, if Device is cuda.
	DeviceIndex uint32

	// The model's arithmetic.
	Precision Precision

	// The CPU threads of a model that is opened, or of work without one. Default: one for each core.
	Threads uint32
}

func (o *ModelOptions) apply(c *call) {
	if o == nil {
		return
	}
	to := &C.bli_model_options{struct_size: C.sizeof_bli_model_options}
	to.source_language = c.label(o.SourceLanguage)
	to.target_language = c.label(o.TargetLanguage)
	to.adapter = c.label(o.Adapter)
	to.pooling = C.bli_pooling(o.Pooling)
	to.cache_dir = c.label(o.CacheDir)
	to.device = C.bli_device(o.Device)
	to.device_index = C.uint32_t(o.DeviceIndex)
	to.precision = C.bli_precision(o.Precision)
	to.threads = C.uint32_t(o.Threads)
	c.modelOptions = to
}

// FileOptions: How one file is read or written. Zero means the default.
type FileOptions struct {
	// The source language, such as de, for files and models that have several, and for the files that are written.
	SourceLanguage string

	// The target language.
	TargetLanguage string

	// Read a malformed line as blank, and count it.
	KeepGoing bool

	// The encoding of files that are neither UTF-8 nor marked as UTF-16, such as windows-1252.
	Encoding string

	// The format of a file of sentence pairs. Default: by its extension or first bytes.
	BitextFormat BitextFormat

	// The source's and the target's column in a file that has more, by number or name, such as 3,4.
	Columns string
}

func (o *FileOptions) apply(c *call) {
	if o == nil {
		return
	}
	to := &C.bli_file_options{struct_size: C.sizeof_bli_file_options}
	to.source_language = c.label(o.SourceLanguage)
	to.target_language = c.label(o.TargetLanguage)
	if o.KeepGoing {
		to.keep_going = 1
	}
	to.encoding = c.label(o.Encoding)
	to.bitext_format = C.bli_bitext_format(o.BitextFormat)
	to.columns = c.label(o.Columns)
	c.fileOptions = to
}

// optionNames has each option as the library's messages name it, and then as this package does.
var optionNames = []string{
	"`neighbours`", "Neighbours",
	"`margin`", "Margin",
	"`retrieval`", "Retrieval",
	"`threshold`", "Threshold",
	"`keep_share`", "KeepShare",
	"`aligner`", "Aligner",
	"`level`", "Level",
	"`first_layer`", "FirstLayer",
	"`layer_count`", "LayerCount",
	"`distortion`", "Distortion",
	"`link_threshold`", "LinkThreshold",
	"`symmetrization`", "Symmetrization",
	"`keep_similarities`", "KeepSimilarities",
	"`top`", "Top",
	"`min_count`", "MinCount",
	"`min_score`", "MinScore",
	"`preset`", "Preset",
	"`threads`", "Threads",
	"`random_seed`", "RandomSeed",
	"`trained_aligner`", "TrainedAligner",
	"`seed_lexicon`", "SeedLexicon",
	"`filter`", "Filter",
	"`max_words`", "MaxWords",
	"`examples`", "Examples",
	"`keep_tables`", "KeepTables",
	"`method`", "Method",
	"`translator`", "Translator",
	"`source_language`", "SourceLanguage",
	"`target_language`", "TargetLanguage",
	"`beam`", "Beam",
	"`top_p`", "TopP",
	"`max_length`", "MaxLength",
	"`index`", "Index",
	"`index_parameters`", "IndexParameters",
	"`max_vocabulary`", "MaxVocabulary",
	"`model`", "Model",
	"`device`", "Device",
	"`device_index`", "DeviceIndex",
	"`precision`", "Precision",
	"`memory_limit`", "MemoryLimit",
	"`work_dir`", "WorkDir",
	"`encoding`", "Encoding",
	"`keep_going`", "KeepGoing",
	"`bitext_format`", "BitextFormat",
	"`columns`", "Columns",
	"`words`", "Words",
	"`side`", "Side",
	"`lexicon_format`", "LexiconFormat",
	"`report_page`", "ReportPage",
	"`reverse_table`", "ReverseTable",
	"`seed_lexicon_file`", "SeedLexiconFile",
	"`save_filter`", "SaveFilter",
	"`load_filter`", "LoadFilter",
	"`save_aligner`", "SaveAligner",
	"`load_aligner`", "LoadAligner",
	"`links`", "Links",
	"`link_scores`", "LinkScores",
	"`draw_links`", "DrawLinks",
	"`pair_format`", "PairFormat",
	"`source_output`", "SourceOutput",
	"`target_output`", "TargetOutput",
	"`line_numbers`", "LineNumbers",
	"`ids`", "IDs",
	"`source_vectors`", "SourceVectors",
	"`target_vectors`", "TargetVectors",
	"`vector_width`", "VectorWidth",
	"`fp16`", "FP16",
	"`translator_model`", "TranslatorModel",
	"`save_bitext`", "SaveBitext",
	"`dimension`", "Dimension",
	"`epochs`", "Epochs",
	"`window`", "Window",
	"`negatives`", "Negatives",
	"`min_word_count`", "MinWordCount",
	"`map_vocabulary`", "MapVocabulary",
	"`self_learning`", "SelfLearning",
	"`identical`", "Identical",
	"`joint_method`", "JointMethod",
	"`vector_retrieval`", "VectorRetrieval",
	"`refinements`", "Refinements",
	"`sample`", "Sample",
	"`save_steps`", "SaveSteps",
	"`reverse`", "Reverse",
	"`phrase_table`", "PhraseTable",
	"`language_model`", "LanguageModel",
	"`decoder_beam`", "DecoderBeam",
	"`distortion_limit`", "DistortionLimit",
	"`one_based`", "OneBased",
	"`one_based_found`", "OneBasedFound",
	"`reverse_gold`", "ReverseGold",
	"`all_sure`", "AllSure",
	"`ignore_possible`", "IgnorePossible",
	"`shard`", "Shard",
	"`cache_dir`", "CacheDir",
	"`adapter`", "Adapter",
	"`pooling`", "Pooling",
	"`prefix`", "Prefix",
	"`exclude`", "Exclude",
	"`stop_words`", "StopWords",
	"`line_by_line`", "LineByLine",
	"`glossary`", "Glossary",
	"`presplit`", "Presplit",
	"`strictness`", "Strictness",
	"`rejected`", "Rejected",
}
