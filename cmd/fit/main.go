// Command fit learns recall's weights from labelled sets, and says how they do on trees that they have not seen.
//
//	go run ./cmd/fit [-o FILE] [-holdout SET] [-folds N] [-model FILE [-keep DIR]] SET...
//
// A set is a folder of trees with their cases, as `recall eval` reads it. docs/quality.md describes the method.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/recall/recall/internal/encoder"
	"github.com/recall/recall/internal/eval"
	"github.com/recall/recall/internal/meaning"
	"github.com/recall/recall/internal/model"
	"github.com/recall/recall/internal/vectors"
)

func main() {
	debug.SetGCPercent(400)
	time.Local = time.UTC // so that the file is the same in every zone
	if err := run(context.Background(), os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "fit:", err)
		os.Exit(1)
	}
}

var builtIn = filepath.Join("internal", "model", "weights.txt")

func run(ctx context.Context, args []string, out io.Writer) error {
	flags := flag.NewFlagSet("fit", flag.ContinueOnError)
	file := flags.String("o", builtIn, "the weights `file` to write; empty for none")
	all := new(data)
	flags.StringVar(&all.model, "model", "", "fit the weights for a search with the embedding model in this `file`, which `recall model status` names")
	flags.StringVar(&all.keep, "keep", "", "keep the vectors in this `folder`, for the next run")
	holdout := flags.String("holdout", "", "also score each tree of this `set`, by its folder's name, with weights fitted without it")
	folds := flags.Int("folds", 0, "hold the trees out in this many groups, which is quicker than one by one")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() == 0 {
		return errors.New("no set was given; name folders of labelled trees, such as testdata/fit")
	}
	scratch, err := os.MkdirTemp("", "fit")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if all.keep = cmp.Or(all.keep, scratch); all.model != "" {
		loaded, err := encoder.Open(all.model)
		if err != nil {
			return err
		}
		defer loaded.Close()
		questions := vectors.Open(filepath.Join(all.keep, "questions"), loaded.Width())
		defer questions.Close()
		if ctx = meaning.WithMemo(ctx, questions); *file == builtIn {
			*file = strings.TrimSuffix(builtIn, ".txt") + "_meaning.txt"
		}
	}
	defer all.close()
	if err := all.load(ctx, flags.Args(), scratch); err != nil {
		return err
	}
	if *holdout != "" && !slices.Contains(all.sets(), *holdout) {
		return fmt.Errorf("-holdout is %q; give one of %s", *holdout, strings.Join(all.sets(), ", "))
	}
	if *file != "" {
		if err := write(ctx, all, *file, out); err != nil {
			return err
		}
	}
	if *holdout == "" {
		return nil
	}
	return holdOut(ctx, all, *holdout, *folds, out)
}

// write fits on everything, and reports the figures of the cases that it was fitted on.
func write(ctx context.Context, all *data, file string, out io.Writer) error {
	weights, err := fit(ctx, all)
	if err != nil {
		return err
	}
	source := "Written by cmd/fit from these sets, whose sources docs/quality.md gives: " + strings.Join(all.sets(), ", ") + ". Do not edit."
	written := *weights
	if all.model != "" {
		written.Wording, written.Manner, written.Terms = "", "", ""
	}
	if err := os.WriteFile(file, []byte(written.Format(source)), 0o644); err != nil {
		return err
	}
	for _, set := range all.sets() {
		var report eval.Report
		if err := score(ctx, &report, all.only(func(t *tree) bool { return t.set == set }).scored(), weights); err != nil {
			return err
		}
		fmt.Fprintf(out, "%s, fitted on: %v\n", set, &report.All)
	}
	if all.model != "" {
		return nil
	}
	var doctor listing
	err = doctor.add(ctx, all.trees, weights)
	fmt.Fprintf(out, "the doctor, fitted on: %+v\n", doctor)
	return err
}

// holdOut refits everything for each fold, word statistics and thresholds too, and pools the figures of the trees left out.
func holdOut(ctx context.Context, all *data, set string, folds int, out io.Writer) error {
	trees := all.only(func(t *tree) bool { return t.set == set }).trees
	if folds <= 0 || folds > len(trees) {
		folds = len(trees)
	}
	var report, halved eval.Report
	var doctor listing
	byEagerness := make([]eval.Report, len(model.Eagerness))
	for fold := range folds {
		held := func(t *tree) bool { return t.set == set && slices.Index(trees, t)%folds == fold }
		weights, err := fit(ctx, all.only(func(t *tree) bool { return !held(t) }))
		if err != nil {
			return err
		}
		if err := score(ctx, &report, all.only(held).scored(), weights); err != nil {
			return err
		}
		if err := doctor.add(ctx, filter(trees, func(t *tree) bool { return held(t) && all.model == "" }), weights); err != nil {
			return err
		}
		var waiting []*sample
		for _, s := range filter(all.only(held).scored(), func(s *sample) bool { return all.model != "" && !s.IsUnasked() }) {
			waiting = append(waiting, &sample{Case: s.Case, tree: s.tree, missing: 0.5})
		}
		if err := score(ctx, &halved, waiting, weights); err != nil {
			return err
		}
		prompts := filter(all.only(held).scored(), func(s *sample) bool { return s.Face == eval.Hook })
		for i, name := range model.Eagerness {
			moved := *weights // a case runs at the normal threshold, and the first of a name counts
			moved.Thresholds = append(model.Linear{{Name: "normal", Value: weights.Thresholds.Of(name)}}, weights.Thresholds...)
			if err := score(ctx, &byEagerness[i], prompts, &moved); err != nil {
				return err
			}
		}
	}
	report.Misses, report.Trees = nil, nil
	fmt.Fprintf(out, "%s, held out in %d folds:\n%s\n", set, folds, report.Text())
	if all.model != "" {
		fmt.Fprintf(out, "with half of the vectors %v\n", &halved.All)
	} else {
		fmt.Fprintf(out, "the doctor %+v\n", doctor)
	}
	for i, name := range model.Eagerness {
		fmt.Fprintf(out, "eagerness %s %v\n", name, &byEagerness[i].All)
	}
	return nil
}

// score runs whole searches, packing included.
func score(ctx context.Context, report *eval.Report, cases []*sample, weights *model.Weights) error {
	verdicts, err := each(ctx, cases, func(*sample) *model.Weights { return weights }, func(s *sample, got outcome) eval.Verdict { return s.Judge(got.answer) })
	for i, verdict := range verdicts {
		report.Add(cases[i].tree.name, verdict)
	}
	return err
}
