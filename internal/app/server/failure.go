package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"syscall"

	"github.com/danielgtaylor/huma/v2"

	"github.com/huedex/huedex"
	"github.com/huedex/huedex/internal/app/api"
	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/picture"
	"github.com/huedex/huedex/query"
)

// statusClientLeft is nginx's status for a caller who hung up. Only logs and metrics see it.
const statusClientLeft = 499

var errInternal = failure(http.StatusInternalServerError, "the server failed; its log has the cause")

func failure(status int, format string, args ...any) *api.Failure {
	return &api.Failure{Status: status, Title: http.StatusText(status), Detail: fmt.Sprintf(format, args...)}
}

func invalidf(format string, args ...any) error {
	return failure(http.StatusBadRequest, format, args...)
}

// validationFailure words huma's findings as we word ours.
func validationFailure(status int, message string, causes ...error) huma.StatusError {
	const shown = 5
	if status == http.StatusUnprocessableEntity {
		status = http.StatusBadRequest
	}
	if len(causes) > 0 && status == http.StatusBadRequest {
		message = strings.Join(lists.Map(causes[:min(len(causes), shown)], func(cause error) string {
			if detail, ok := errors.AsType[*huma.ErrorDetail](cause); ok {
				return strings.TrimPrefix(detail.Location, "query.") + ": " + detail.Message
			}
			return cause.Error()
		}), "; ")
	}
	return failure(status, "%s", message)
}

// explain turns an error into a reply. The public is told only what cannot hold a path.
func (s *Server) explain(c *call, err error) *api.Failure {
	reply, withoutPaths := classify(err)
	if reply.Status >= http.StatusInternalServerError {
		s.log.Error("a request failed", "route", c.route, "error", err)
	}
	if c.access < read {
		reply.Detail = withoutPaths
	}
	return reply
}

func classify(err error) (reply *api.Failure, withoutPaths string) {
	if own, ok := errors.AsType[*api.Failure](err); ok {
		return new(*own), own.Detail
	}
	status, withoutPaths := statusOf(err)
	reply = failure(status, "%s", err)
	if fault, ok := errors.AsType[*query.Error](err); ok {
		reply.Query = &api.QueryFault{Start: fault.Start, End: fault.End, Suggestion: fault.Suggestion}
	}
	return reply, withoutPaths
}

func statusOf(err error) (status int, withoutPaths string) {
	if lacking, ok := errors.AsType[*huedex.NotIndexedError](err); ok {
		return http.StatusConflict, "the index lacks the method " + lacking.Spec
	}
	switch _, mistyped := errors.AsType[*query.Error](err); {
	case errors.Is(err, context.Canceled):
		return statusClientLeft, "the request was canceled"
	case errors.Is(err, context.DeadlineExceeded):
		return http.StatusServiceUnavailable, "the request took too long"
	case errors.Is(err, huedex.ErrUnavailable):
		return http.StatusConflict, "the picture's pixels cannot be had now"
	case errors.Is(err, huedex.ErrReadOnly):
		return http.StatusConflict, "the index is read-only"
	case errors.Is(err, huedex.ErrInvalid) || mistyped:
		return http.StatusBadRequest, err.Error()
	case errors.Is(err, huedex.ErrNotFound):
		return http.StatusNotFound, err.Error()
	case errors.Is(err, picture.ErrNotPicture):
		return http.StatusUnsupportedMediaType, picture.ErrNotPicture.Error()
	case errors.Is(err, syscall.ENOSPC):
		return http.StatusInsufficientStorage, errInternal.Detail
	}
	if fault, ok := errors.AsType[*picture.UnsupportedError](err); ok {
		return http.StatusUnsupportedMediaType, fault.Error()
	}
	if fault, ok := errors.AsType[*picture.LimitError](err); ok {
		return http.StatusRequestEntityTooLarge, fault.Error()
	}
	if fault, ok := errors.AsType[*picture.DamagedError](err); ok {
		return http.StatusUnprocessableEntity, fault.Error()
	}
	return http.StatusInternalServerError, errInternal.Detail
}

// writeFailure sends an error that has no path in it.
func writeFailure(w http.ResponseWriter, err error) {
	reply, _ := classify(err)
	setFailureHeaders(w.Header(), reply.Status)
	w.Header().Set("Content-Type", reply.ContentType(""))
	w.WriteHeader(reply.Status)
	_ = json.NewEncoder(w).Encode(reply) // the caller has left
}

func setFailureHeaders(reply http.Header, status int) {
	switch status {
	case http.StatusUnauthorized:
		reply.Set("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests:
		reply.Set("Retry-After", "1")
	}
}
