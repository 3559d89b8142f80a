// Prints the lexicon of two text files: induce SOURCE TARGET [MODEL [THRESHOLD]]
package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strconv"

	"libbli/bli"
)

func induce(ctx context.Context, arguments []string) error {
	if len(arguments) < 2 || len(arguments) > 4 {
		return errors.New("usage: induce SOURCE TARGET [MODEL [THRESHOLD]]")
	}
	var corpora [2][]string
	for i := range corpora {
		corpus, err := bli.LoadCorpus(arguments[i], nil)
		if err != nil {
			return err
		}
		corpora[i] = corpus.Lines
	}
	name, options := "", bli.Options{}
	if len(arguments) > 2 {
		name = arguments[2]
	}
	if len(arguments) > 3 {
		threshold, err := strconv.ParseFloat(arguments[3], 32)
		if err != nil {
			return err
		}
		options.Threshold = bli.Float(float32(threshold))
	}

	model, err := bli.Open(ctx, name, nil)
	if err != nil {
		return err
	}
	defer model.Close()
	lexicon, err := model.Induce(ctx, corpora[0], corpora[1], &options)
	if err != nil {
		return err
	}
	defer lexicon.Close()
	entries, err := lexicon.Entries()
	if err != nil {
		return err
	}
	output := bufio.NewWriter(os.Stdout)
	for _, entry := range entries {
		fmt.Fprintf(output, "%s\t%s\t%.4f\t%d\n", entry.Source, entry.Target, entry.Score, entry.Count)
	}
	return output.Flush()
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := induce(ctx, os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
