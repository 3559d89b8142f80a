package bli

// #include <bli.h>
import "C"

// Options are those of all stages. A function uses those of the stages that it runs. Zero means the default.
type Options struct {
	Preset     Preset
	Words      Words  // How Align and the LexiconFrom methods find words.
	Threads    uint32 // The threads of a call without a model. The default is one for each core.
	RandomSeed uint64 // Makes training repeat, or differ.

	// Large corpora.
	MemoryLimit     uint64 // The bytes that a call and its model may hold. The default is a share of the machine's memory.
	WorkDir         string // A folder that keeps finished work, so that a repeated call resumes. One call uses it at a time.
	Index           string // A FAISS factory string, for approximate search. libbli must be built with FAISS.
	IndexParameters string // Such as "nprobe=16".

	// Mining.
	Neighbours uint32 // Nearest neighbours per sentence, at most 64. The default is 4.
	Margin     Margin
	Retrieval  Retrieval
	Threshold  *float32 // What a pair's score must exceed. The default is where scores rise above chance.
	KeepShare  float32  // Up to 1: keep only this share, the best, of all pairs or of those over Threshold.

	// Alignment.
	Aligner          Aligner
	Level            Level
	FirstLayer       uint32  // The first of the layers that are averaged. Layer 0 is the embedding layer.
	LayerCount       uint32  // The default takes the model's best layers.
	Distortion       float32 // Up to 1: how much argmax, itermax and match prefer words at similar positions.
	LinkThreshold    float32 // Up to 1: what a context or softmax link must exceed.
	Symmetrization   Symmetrization
	KeepSimilarities bool            // Fill Alignment.Similarities, with context, argmax, itermax or match.
	TrainedAligner   *TrainedAligner // Align with this, and train nothing.

	// Lexicons.
	Top         uint32   // The most translations of a word.
	MinCount    uint32   // The fewest links of an entry. 1 leaves out what only word retrieval found.
	MinScore    *float32 // The least score of an entry. The default is 0.2 for a word's best and 0.3 for its others.
	SeedLexicon *Lexicon // Known translations on which to train a filter.
	Filter      *Filter  // A filter trained earlier, in place of SeedLexicon.
	MaxWords    uint32   // The most words on a side of an entry. The default is 1.
	Examples    uint32   // The example sentences of each entry, for saving as JSON Lines, TBX or HTML.
	KeepTables  bool     // Keep what the lexical tables of Moses and Marian are saved from.

	// Word retrieval in Induce.
	MaxVocabulary uint64 // The commonest words of each corpus that take part. The default is 100,000.

	// Translation.
	Method         Method      // How Induce goes about it.
	Translator     *Translator // The translator of the methods that generate.
	SourceLanguage string      // Such as "de".
	TargetLanguage string
	Beam           uint32  // Up to 32; 1 is greedy search. The default is the translator's.
	TopP           float32 // Up to 1: draw each token from the likeliest that hold this share of the probability.
	MaxLength      uint64  // The most tokens of a translation.
}

// Float returns a pointer to value, for the options in which 0 differs from the default.
func Float(value float32) *float32 { return &value }

func (o *Options) apply(c *call) {
	if o == nil {
		return
	}
	options := &C.bli_options{
		struct_size:      C.sizeof_bli_options,
		preset:           C.bli_preset(o.Preset),
		threads:          C.uint32_t(o.Threads),
		random_seed:      C.uint64_t(o.RandomSeed),
		neighbours:       C.uint32_t(o.Neighbours),
		margin:           C.bli_margin(o.Margin),
		retrieval:        C.bli_retrieval(o.Retrieval),
		keep_share:       C.float(o.KeepShare),
		aligner:          C.bli_aligner(o.Aligner),
		level:            C.bli_level(o.Level),
		first_layer:      C.uint32_t(o.FirstLayer),
		layer_count:      C.uint32_t(o.LayerCount),
		distortion:       C.float(o.Distortion),
		link_threshold:   C.float(o.LinkThreshold),
		symmetrization:   C.bli_symmetrization(o.Symmetrization),
		top:              C.uint32_t(o.Top),
		min_count:        C.uint32_t(o.MinCount),
		max_words:        C.uint32_t(o.MaxWords),
		max_vocabulary:   C.uint64_t(o.MaxVocabulary),
		examples:         C.uint32_t(o.Examples),
		method:           C.bli_method(o.Method),
		source_language:  c.label(o.SourceLanguage),
		target_language:  c.label(o.TargetLanguage),
		beam:             C.uint32_t(o.Beam),
		top_p:            C.float(o.TopP),
		max_length:       C.uint64_t(o.MaxLength),
		index:            c.label(o.Index),
		index_parameters: c.label(o.IndexParameters),
	}
	if o.KeepTables {
		options.keep_tables = 1
	}
	if o.Threshold != nil {
		options.has_threshold, options.threshold = 1, C.float(*o.Threshold)
	}
	if o.MinScore != nil {
		options.has_min_score, options.min_score = 1, C.float(*o.MinScore)
	}
	if o.KeepSimilarities {
		options.keep_similarities = 1
	}
	if o.TrainedAligner != nil {
		options.trained_aligner = borrow(c, o.TrainedAligner.handle)
	}
	if o.SeedLexicon != nil {
		options.seed_lexicon = borrow(c, o.SeedLexicon.handle)
	}
	if o.Filter != nil {
		options.filter = borrow(c, o.Filter.handle)
	}
	if o.Translator != nil {
		options.translator = borrow(c, o.Translator.handle)
	}
	c.options = options
	c.control.memory_limit, c.control.work_dir = C.uint64_t(o.MemoryLimit), c.label(o.WorkDir)
}

func (o *Options) words() C.bli_words {
	if o == nil {
		return C.BLI_WORDS_RAW
	}
	return C.bli_words(o.Words)
}

// Preset gives the defaults of the other options.
type Preset uint32

const (
	PresetBest  Preset = C.BLI_PRESET_BEST  // Whatever measures best. Results may improve from release to release.
	PresetPaper Preset = C.BLI_PRESET_PAPER // The recipe of Shi, Zettlemoyer and Wang 2021.
)

// Method is how two monolingual corpora become a lexicon.
type Method uint32

const (
	MethodMine        Method = C.BLI_METHOD_MINE     // Find the sentences that translate each other.
	MethodGenerate    Method = C.BLI_METHOD_GENERATE // Translate them, in both directions if the translator can.
	MethodBoth        Method = C.BLI_METHOD_BOTH
	MethodMap         Method = C.BLI_METHOD_MAP   // Map word vectors. It works with NoModel, as do the next two.
	MethodJoint       Method = C.BLI_METHOD_JOINT // Go on to BIVEC's joint vectors.
	MethodJointSentID Method = C.BLI_METHOD_JOINT_SENTID
)

// Words says what a word is.
type Words uint32

const (
	WordsRaw    Words = C.BLI_WORDS_RAW    // By Unicode's rules. Each punctuation mark is a word.
	WordsSpaces Words = C.BLI_WORDS_SPACES // What lies between ASCII spaces, tabs and line breaks.
)

// Margin is how a pair's cosine is set against the mean cosine of both sentences' neighbours.
type Margin uint32

const (
	MarginRatio    Margin = C.BLI_MARGIN_RATIO
	MarginDistance Margin = C.BLI_MARGIN_DISTANCE
	MarginAbsolute Margin = C.BLI_MARGIN_ABSOLUTE // The cosine itself.
)

// Retrieval says which best matches become pairs.
type Retrieval uint32

const (
	RetrievalMax       Retrieval = C.BLI_RETRIEVAL_MAX       // The best of both directions, each sentence once.
	RetrievalIntersect Retrieval = C.BLI_RETRIEVAL_INTERSECT // Sentences that are each other's best.
	RetrievalForward   Retrieval = C.BLI_RETRIEVAL_FORWARD   // The best target of each source.
	RetrievalBackward  Retrieval = C.BLI_RETRIEVAL_BACKWARD  // The best source of each target.
)

// Aligner is how words are linked.
type Aligner uint32

const (
	AlignerDefault   Aligner = C.BLI_ALIGNER_DEFAULT    // The trained aligner's method, or else the preset's.
	AlignerArgmax    Aligner = C.BLI_ALIGNER_ARGMAX     // Words that are each other's best match.
	AlignerItermax   Aligner = C.BLI_ALIGNER_ITERMAX    // Argmax, then a second round for the words left over.
	AlignerSoftmax   Aligner = C.BLI_ALIGNER_SOFTMAX    // Row and column softmaxes both pass a threshold.
	AlignerContext   Aligner = C.BLI_ALIGNER_CONTEXT    // Neighbouring links support each other. The most accurate.
	AlignerMatch     Aligner = C.BLI_ALIGNER_MATCH      // The one-to-one links of the greatest total similarity.
	AlignerMLP       Aligner = C.BLI_ALIGNER_MLP        // Argmax, grown by a network that is trained on the batch.
	AlignerFastAlign Aligner = C.BLI_ALIGNER_FAST_ALIGN // Statistical, trained on the batch. It works with NoModel.
)

// Level is what alignment compares.
type Level uint32

const (
	LevelSubword Level = C.BLI_LEVEL_SUBWORD // Two words are linked if any of their subwords are.
	LevelWord    Level = C.BLI_LEVEL_WORD    // Each word's subword states are averaged first.
)

// Symmetrization is how fast_align combines its two directions, by the names of atools.
type Symmetrization uint32

const (
	SymmetrizeGrowDiagFinalAnd Symmetrization = C.BLI_SYMMETRIZE_GROW_DIAG_FINAL_AND
	SymmetrizeGrowDiagFinal    Symmetrization = C.BLI_SYMMETRIZE_GROW_DIAG_FINAL
	SymmetrizeGrowDiag         Symmetrization = C.BLI_SYMMETRIZE_GROW_DIAG
	SymmetrizeIntersect        Symmetrization = C.BLI_SYMMETRIZE_INTERSECT
	SymmetrizeUnion            Symmetrization = C.BLI_SYMMETRIZE_UNION
	SymmetrizeForward          Symmetrization = C.BLI_SYMMETRIZE_FORWARD // At most one link for each target word.
	SymmetrizeReverse          Symmetrization = C.BLI_SYMMETRIZE_REVERSE // At most one link for each source word.
)
