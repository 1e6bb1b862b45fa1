package identity

import (
	"slices"
	"strings"

	"github.com/huedex/huedex/picture"
)

// The steps in this file match by name: a record's name now has other content, which may be an edit.

// verdict says whether a file is an edit of the record that had its name.
type verdict uint8

const (
	no verdict = iota
	ifAlike
	yes
)

func (d *decider) matchNames(judge func(*record, *file) verdict) {
	candidates := filter(d.records, func(r *record) bool { return r.gone() && d.fileAt[r.Place] != nil })
	slices.SortFunc(candidates, byClaim)
	for _, r := range candidates {
		f := d.fileAt[r.Place]
		needless := f.record != nil && !isPartner(r, f) && !worthMerging(r, f.record)
		if f.Earlier != 0 || d.hasLostItsName(r, f) || needless {
			continue
		}
		if answer := judge(r, f); answer != no {
			r.retired = true
			f.Earlier = r.ID
			f.IfAlike = answer == ifAlike
		}
	}
}

// hasLostItsName reports whether a missing record has no claim on a file by name: another picture
// has had the name since, or the record was deleted and has no tags to save.
func (d *decider) hasLostItsName(r *record, f *file) bool {
	return r.State == Missing && (d.leftFrom[r.Place] != nil || !r.Tagged && !f.WasSkipped && !isPartner(r, f))
}

func isPartner(r *record, f *file) bool { return r.Place != f.Place }

// isEditBesideCopy finds the edits that win even if the old content has turned up
// under another name, because a copy was made before the file was edited.
func (d *decider) isEditBesideCopy(r *record, f *file) verdict {
	if r.State != Left || isPartner(r, f) || !f.decided() && d.hasLeft(f) || d.shifted[r.Hash] {
		return no
	}
	return d.isEdit(r, f)
}

// isEdit takes a file for an edit unless something speaks against that.
func (d *decider) isEdit(r *record, f *file) verdict {
	if f.Partner != nil && r.Hash == f.Partner.Hash {
		return yes
	}
	if f.record != nil && d.isOwnPicture(f.record, r) || !d.isSameShot(r, f) {
		return no
	}
	return yes
}

// mayBeEdit leaves the rest to a look at the pictures.
func (*decider) mayBeEdit(*record, *file) verdict { return ifAlike }

// isSameShot reports whether the drive and the camera's dates allow a file to be an edit of a record.
func (d *decider) isSameShot(r *record, f *file) bool {
	switch {
	case r.Taken != 0 && r.Taken == f.Taken:
		return true
	case r.OtherVolume:
		return false
	case r.Taken == 0 || f.Taken == 0:
		return true
	}
	// The dates differ, so it takes a sign that one was corrected.
	return r.FileID != 0 && r.FileID == f.FileIDs[0] || hasBackup(r, d.filesWith(r.Hash))
}

// isOwnPicture reports whether a record that was moved over another seems to be more than an export of it.
func (d *decider) isOwnPicture(moved, replaced *record) bool {
	next := d.fileAt[moved.Place]
	renumbered := next != nil && next != moved.file && d.hasLeft(next)
	returned := moved.Place == replaced.Place
	sameDate := moved.Taken != 0 && moved.Taken == replaced.Taken
	return renumbered || returned || !sameDate && (moved.Tagged || moved.ID < replaced.ID)
}

// hasLeft reports whether a file has the content of a record that is no longer in its place.
func (d *decider) hasLeft(f *file) bool {
	equal := d.recordsWith(f.Hash) // in order of state
	return len(equal) > 0 && equal[len(equal)-1].State >= Left
}

// hasBackup reports whether one of the files has a name that editors give to a
// record's former content, such as a.jpg~, a.jpg.bak or ExifTool's a.jpg_original.
func hasBackup(r *record, files []*file) bool {
	return slices.ContainsFunc(files, func(f *file) bool {
		suffix, extends := strings.CutPrefix(f.Key, r.Key)
		return extends && f.Folder == r.Folder && !strings.Contains(suffix, "/") &&
			picture.ClaimsPicture(r.Key) && !picture.ClaimsPicture(f.Key)
	})
}
