package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
)

type duplicatesFlags struct {
	filter                          huedex.Filter
	against                         []string
	edits, spare, print0, mergeTags bool
}

func (a *app) duplicatesCommand() *cobra.Command {
	var f duplicatesFlags
	command := &cobra.Command{
		Use:   "duplicates",
		Short: "List copies of pictures, confirmed by their pixels",
		Long: `List the pictures that have the same bytes or the same pixels as another, or that
were resized or recompressed from it. Each group starts with the best one to keep.

Pictures that could not be checked are listed apart, as unconfirmed.
No file is ever changed.`,
		Example: `  huedex duplicates --folder ~/Pictures
  huedex duplicates --merge-tags --spare -0 | xargs -0 gio trash
  huedex duplicates --folder /media/card --against ~/Pictures
  huedex duplicates --edits`,
		Args:    takes(0, 0, "no arguments; to look in one folder, use --folder"),
		PreRunE: func(*cobra.Command, []string) error { return f.check(a.json) },
		RunE: a.onIndex(func(ctx context.Context, ix *huedex.Index, _ []string) error {
			return a.duplicates(ctx, ix, f)
		}),
	}
	addFilterFlags(command, &f.filter)
	flags := command.Flags()
	flags.StringArrayVar(&f.against, "against", nil, "list only what this `folder` already has (repeatable)")
	flags.BoolVar(&f.edits, "edits", false, "also list versions, such as cropped or mirrored ones")
	flags.BoolVar(&f.spare, "spare", false, "print only the paths of the confirmed copies other than each best")
	flags.BoolVarP(&f.print0, "print0", "0", false, "with --spare, end each path in NUL, for xargs -0")
	flags.BoolVar(&f.mergeTags, "merge-tags", false, "give each best the tags that only its copies have")
	return command
}

func (f duplicatesFlags) check(json bool) error {
	switch {
	case f.print0 && !f.spare:
		return usagef("--print0 needs --spare")
	case f.spare && json:
		return usagef("give either --json or --spare")
	case f.spare && f.edits:
		return usagef("give either --edits or --spare: a version is never spare")
	}
	return nil
}

func (a *app) duplicates(ctx context.Context, ix *huedex.Index, f duplicatesFlags) error {
	progress := newMeter()
	options := []huedex.DuplicatesOption{huedex.Against(f.against...), huedex.ReportProgress(progress.show)}
	if f.edits {
		options = append(options, huedex.FindEdits())
	}
	found, err := ix.Duplicates(ctx, f.filter, options...)
	progress.clear()
	if err != nil {
		return err
	}
	a.tellUncovered(found.Uncovered)
	shape := api.NewDuplicates(found)
	if f.mergeTags {
		if shape.TagsMerged, err = ix.MergeTags(ctx, found.Groups); err != nil {
			return err
		}
	}
	if f.spare {
		err = a.printSpare(found.Groups, f.print0)
	} else {
		err = a.result(shape, func() { a.printGroups(found, f.mergeTags) })
	}
	if err != nil || a.json {
		return err
	}
	_ = a.out.Flush() // the summary comes after the list, and the last flush reports a failure
	f.summarize(found, shape.TagsMerged)
	return nil
}

// printSpare prints every name of each spare file. A name that would not survive on
// a line of its own stops it before anything is printed, since it could name another file.
func (a *app) printSpare(groups []huedex.Copies, print0 bool) error {
	var paths []string
	uploads := 0
	for _, group := range groups {
		for i := 1; i < len(group.Pictures); i++ {
			for _, record := range append([]huedex.Record{group.Pictures[i]}, group.Members[i].Links...) {
				switch {
				case record.Path == "":
					uploads++
				case !print0 && safe(record.Path) != record.Path:
					return usagef("the name %s cannot be printed on a line; use --spare -0", safe(record.Path))
				default:
					paths = append(paths, record.Path)
				}
			}
		}
	}
	end := "\n"
	if print0 {
		end = "\x00"
	}
	for _, path := range paths {
		a.printf("%s%s", path, end)
	}
	if uploads > 0 {
		tell("Left out %s, which are not files.", counted(uploads, "spare upload"))
	}
	return nil
}

// firstColumn has the word that starts a picture's line.
var firstColumn = map[huedex.Relation]string{
	huedex.RelationBest: "best", huedex.RelationSameBytes: "exact",
	huedex.RelationSamePixels: "near", huedex.RelationRecompressed: "near", huedex.RelationResized: "near",
	huedex.RelationVersion: "version", huedex.RelationUnconfirmed: "unconfirmed",
}

func (a *app) printGroups(found huedex.Duplicates, tagsMerged bool) {
	line := func(word string, record huedex.Record, note string) {
		size := fmt.Sprintf("%dx%d", record.Width, record.Height)
		text := fmt.Sprintf("%s\t%-9s\t%7s\t%s%s\t%s",
			word, size, humanize.Bytes(uint64(record.Bytes)), safe(nameOf(record)), whereabouts(record), note)
		a.printf("%s\n", strings.TrimSuffix(text, "\t"))
	}
	for i, group := range slices.Concat(found.Groups, found.Versions, found.Unconfirmed) {
		if i > 0 {
			a.printf("\n")
		}
		for j, member := range group.Members {
			line(firstColumn[member.Relation], group.Pictures[j], describeMember(group, member, tagsMerged))
			for _, link := range member.Links {
				line("link", link, "another name of the file above")
			}
		}
	}
}

func describeMember(group huedex.Copies, member huedex.Member, tagsMerged bool) string {
	notes := slices.Clone(member.Changes)
	switch member.Relation {
	case huedex.RelationSameBytes:
		same := "same bytes"
		if at := slices.IndexFunc(group.Pictures, func(r huedex.Record) bool { return r.ID == member.Of }); at > 0 {
			same += " as " + safe(nameOf(group.Pictures[at]))
		}
		notes = append(notes, same)
	case huedex.RelationSamePixels, huedex.RelationRecompressed, huedex.RelationResized:
		notes = append(notes, strings.ReplaceAll(string(member.Relation), "_", " "))
	}
	if member.Reason != "" {
		notes = append(notes, member.Reason)
	}
	if member.ExtraTags != nil && !tagsMerged {
		names := strings.Join(slices.Sorted(maps.Keys(member.ExtraTags)), " and ")
		notes = append(notes, "has tags that the best lacks: "+safe(names))
	}
	return strings.Join(notes, ", ")
}

func (f duplicatesFlags) summarize(found huedex.Duplicates, tagsMerged int) {
	var spare int64
	var tagged, unconfirmed int
	for _, group := range found.Groups {
		spare += group.Spare()
		for _, member := range group.Members {
			if member.ExtraTags != nil {
				tagged++
			}
		}
	}
	for _, group := range found.Unconfirmed {
		unconfirmed += len(group.Pictures) - 1
	}
	if len(found.Groups) == 0 {
		tell("No picture has a confirmed copy.")
	} else {
		tell("%s of copies; all but the best of each take %s.",
			counted(len(found.Groups), "group"), humanize.Bytes(uint64(spare)))
	}
	if f.edits {
		tell("%s of versions, which are not copies.", counted(len(found.Versions), "group"))
	}
	if unconfirmed > 0 {
		tell("Could not confirm %s; none of them is spare.", counted(unconfirmed, "picture"))
	}
	if found.BetterThanArchive > 0 {
		tell("Left out %s of which the archive has only a worse copy.", counted(found.BetterThanArchive, "picture"))
	}
	if f.mergeTags {
		tell("Carried tags over to %s.", counted(tagsMerged, "picture"))
	} else if tagged > 0 {
		tell("The best lacks tags of %s; --merge-tags carries them over.", counted(tagged, "spare picture"))
	}
}
