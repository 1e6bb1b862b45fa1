package pgstore

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/huedex/huedex/internal/store"
)

// PostgreSQL's error codes.
const (
	noPrivilege       = "42501"
	notUnique         = "23505"
	noObject          = "42704"
	noTable           = "42P01"
	noDatabase        = "3D000"
	protocolViolation = "08P01"
	readOnly          = "25006"
	diskFull          = "53100"
	serverFull        = "53300"
)

func codeOf(err error) string {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return failure.Code
	}
	return ""
}

// mayOnlyRead reports whether a write failed on a standby, or for a role that may not write.
func mayOnlyRead(err error) bool { return codeOf(err) == readOnly || codeOf(err) == noPrivilege }

// lostConnection marks a failure of the connection itself, as opposed to one that a caller's function returned.
type lostConnection struct{ error }

func (e lostConnection) Unwrap() error { return e.error }

// unlessLost returns an error, which may be nil, as it is, unless it came with the end of the connection.
func (s *pgStore) unlessLost(ctx context.Context, conn *pgx.Conn, err error) error {
	if err == nil || !conn.IsClosed() || ctx.Err() != nil {
		return err
	}
	// The idle connections are as likely to be dead.
	s.pool.Reset()
	return lostConnection{err}
}

// isTransient reports whether an error is one that a restart of a server or a shard gives, or a busy moment.
func isTransient(err error) bool {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		// PgBouncer has one code for all its errors, so only their words tell a wrong password or database.
		if failure.Code == protocolViolation {
			return !strings.Contains(failure.Message, "authentication") && !strings.Contains(failure.Message, "no such")
		}
		// Connection failures, shutdowns, and conflicts with another transaction or with recovery.
		return strings.HasPrefix(failure.Code, "08") || strings.HasPrefix(failure.Code, "57P0") ||
			failure.Code == serverFull || failure.Code == "40001" || failure.Code == "40P01"
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok && lookup.IsNotFound {
		return false
	}
	if _, connecting := errors.AsType[*pgconn.ConnectError](err); connecting {
		_, unreachable := errors.AsType[net.Error](err)
		return unreachable || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
	}
	_, lost := errors.AsType[lostConnection](err)
	return lost
}

// retry repeats an attempt while it fails in a transient way, until patience runs out.
func (s *pgStore) retry(ctx context.Context, attempt func() error) error {
	var firstFailure time.Time
	told := s.Retrying == nil
	for pause := time.Millisecond; ; pause = min(2*pause, time.Second) {
		err := attempt()
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case firstFailure.IsZero():
			firstFailure = time.Now()
		}
		waited := time.Since(firstFailure)
		if !isTransient(err) || waited >= s.Patience {
			return explain(err)
		}
		if !told && waited >= time.Second {
			s.Retrying(err)
			told = true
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
