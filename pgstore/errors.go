package pgstore

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/huedex/huedex/internal/store"
)

// PostgreSQL's error codes.
const (
	noPrivilege = "42501"
	notUnique   = "23505"
	noObject    = "42704"
	noTable     = "42P01"
	noDatabase  = "3D000"
	startingUp  = "57P03"
	readOnly    = "25006"
	diskFull    = "53100"
	serverFull  = "53300"
)

func codeOf(err error) string {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return failure.Code
	}
	return ""
}

// lostConnection marks a failure of the connection itself, as opposed to one that a caller's function returned.
type lostConnection struct{ error }

func (e lostConnection) Unwrap() error { return e.error }

// isTransient reports whether an error is of the kind that a restart of a server or a shard gives, or a busy moment.
func isTransient(err error) bool {
	if code := codeOf(err); code != "" {
		// Connection failures, shutdowns, no free connection, and conflicts
		// with another transaction or with recovery.
		return strings.HasPrefix(code, "08") || strings.HasPrefix(code, "57P0") ||
			code == serverFull || code == "40001" || code == "40P01"
	}
	if _, connecting := errors.AsType[*pgconn.ConnectError](err); connecting {
		_, unreachable := errors.AsType[net.Error](err)
		return unreachable || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
	}
	_, lost := errors.AsType[lostConnection](err)
	return lost
}

// retry repeats an attempt while it fails in a transient way, until patience runs out.
func (s *pgStore) retry(ctx context.Context, transient func(error) bool, attempt func() error) error {
	var deadline time.Time
	for pause := time.Millisecond; ; pause = min(2*pause, time.Second) {
		err := attempt()
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case deadline.IsZero():
			deadline = time.Now().Add(s.patience)
		}
		if !transient(err) || time.Now().After(deadline) {
			return explain(err)
		}
		select {
		case <-ctx.Done():
			return errors.Join(explain(err), ctx.Err())
		case <-time.After(pause):
		}
	}
}

// explain adds what the server knows of an error's cause, and the remedy.
func explain(err error) error {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	switch {
	case !ok:
		return err
	case (failure.Code == noPrivilege || failure.Code == noObject) && strings.Contains(failure.Message, shardPrefix):
		return fmt.Errorf("only the role that gave this index its shards can use it: %w", failure)
	case failure.Code == noPrivilege:
		return fmt.Errorf("the database role lacks a privilege: %w", err)
	case failure.Code == readOnly:
		return fmt.Errorf("the database is %w, as a standby is: %w", store.ErrReadOnly, err)
	case failure.Code == noDatabase:
		return fmt.Errorf("%w; make it with createdb", failure)
	case failure.Detail != "":
		return fmt.Errorf("%w: %s", err, strings.Join(strings.Fields(failure.Detail), " "))
	}
	return err
}
