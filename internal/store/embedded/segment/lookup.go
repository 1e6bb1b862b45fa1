package segment

import (
	"iter"

	"github.com/zeebo/xxh3"

	"github.com/huedex/huedex/internal/store"
)

const (
	rowBits         = 17
	fingerprintMask = 1<<15 - 1
)

// Digest is what the hash tables know a key or a content hash by.
type Digest struct {
	table sectionID
	sum   uint64
}

// KeyDigest finds pictures by their key.
func KeyDigest(folder store.FolderID, key string) Digest {
	return Digest{keyStarts, xxh3.HashStringSeed(key, uint64(folder))}
}

// HashDigest finds pictures by their content.
func HashDigest(hash store.Hash) Digest { return Digest{hashStarts, xxh3.Hash(hash[:])} }

func bucketCount(rows int) int       { return rows/4 + 1 }
func (d Digest) bucket(rows int) int { return int(d.sum >> 32 * uint64(bucketCount(rows)) >> 32) }

// Candidates yields, in order, the rows that have the digest and, rarely, another.
func (r *Reader) Candidates(digest Digest) iter.Seq[int] {
	return func(yield func(int) bool) {
		bucket := digest.bucket(r.Count)
		from, to := r.span(digest.table, bucket, bucket+1)
		section := &r.sections[digest.table+1]
		entries := section.numbers(from, to)
		for i := range to - from {
			entry := entries.at(i) + uint64(section.base)
			if entry>>rowBits != digest.sum&fingerprintMask {
				continue
			}
			row := int(entry & (1<<rowBits - 1))
			r.require(row < r.Count)
			if !yield(row) {
				return
			}
		}
	}
}

// hashTable sorts rows into buckets by counting, so that copies cost no more than others.
func hashTable(digests []Digest) (starts, entries []int64) {
	rows := len(digests)
	starts = make([]int64, bucketCount(rows)+1)
	entries = make([]int64, rows)
	for _, digest := range digests {
		starts[digest.bucket(rows)]++
	}
	for bucket := 1; bucket < len(starts); bucket++ {
		starts[bucket] += starts[bucket-1]
	}
	for row := rows - 1; row >= 0; row-- {
		start := &starts[digests[row].bucket(rows)]
		*start--
		entries[*start] = int64(digests[row].sum&fingerprintMask)<<rowBits | int64(row)
	}
	return starts, entries
}
