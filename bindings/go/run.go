package bli

// #include <bli.h>
import "C"

import "context"

// Run does what the command of that name does, from files to files. It opens the options' Model if it needs an encoder;
// [Model.Run] uses an open one. The output may be empty for an evaluation, and where SourceOutput and TargetOutput are
// set.
func Run(ctx context.Context, request Request, inputs []string, output string, options *Options) (Report, error) {
	return NoModel.Run(ctx, request, inputs, output, options)
}

// RunForLexicon is Run for a request that makes a lexicon, which is returned with its examples instead of written.
func RunForLexicon(ctx context.Context, request Request, inputs []string, options *Options) (*Lexicon, error) {
	return NoModel.RunForLexicon(ctx, request, inputs, options)
}

// Run is [Run] with this encoder.
func (m *Model) Run(
	ctx context.Context, request Request, inputs []string, output string, options *Options,
) (report Report, err error) {
	ctx = WithReport(ctx, func(made Report) { report = made })
	files := &requestFiles{options: options, inputs: inputs, output: output}
	err = m.invoke(ctx, files, func(c *call) C.bli_status {
		return C.bli_run(c.model, C.bli_request(request), first[*C.char](files.cInputs), C.size_t(len(inputs)),
			files.cOutput, c.options, c.control, c.failure)
	})
	return report, err
}

// RunForLexicon is [RunForLexicon] with this encoder.
func (m *Model) RunForLexicon(ctx context.Context, request Request, inputs []string, options *Options) (*Lexicon, error) {
	files := &requestFiles{options: options, inputs: inputs}
	return wrapLexicon(create(ctx, m, files, freeLexicon, func(c *call, out **C.bli_lexicon) C.bli_status {
		return C.bli_run_for_lexicon(c.model, C.bli_request(request), first[*C.char](files.cInputs),
			C.size_t(len(inputs)), c.options, c.control, out, c.failure)
	}))
}

// requestFiles are settings, so that a path that holds NUL fails the call before it starts.
type requestFiles struct {
	options *Options
	inputs  []string
	output  string
	cInputs []*C.char
	cOutput *C.char
}

func (f *requestFiles) apply(c *call) {
	f.options.apply(c)
	for _, input := range f.inputs {
		f.cInputs = append(f.cInputs, c.label(input))
	}
	f.cOutput = c.label(f.output)
}
