// Package client checks that a client generated from the OpenAPI document works. Start it with ./run.
package client

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"image/png"
	"io"
	"os"
	"testing"

	"github.com/go-faster/jx"
	ogen "github.com/ogen-go/ogen/http"

	api "client/generated"
)

type token string

func (t token) Token(context.Context, api.OperationName) (api.Token, error) {
	return api.Token{Token: string(t)}, nil
}

// must ends the test with the error of a call, such as a reply that the document does not describe.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func picture(c color.Color) io.Reader {
	var file bytes.Buffer
	return must(&file, png.Encode(&file, image.NewPaletted(image.Rect(0, 0, 60, 40), color.Palette{c})))
}

func TestAGeneratedClientKeepsACatalog(t *testing.T) {
	ctx := t.Context()
	client := must(api.NewClient(os.Getenv("HUEDEX_URL"), token(os.Getenv("HUEDEX_TOKEN"))))
	expect := func(what string, got, want any) {
		t.Helper()
		if got != want {
			t.Errorf("%s: got %v, want %v", what, got, want)
		}
	}
	red, blue := color.RGBA{220, 20, 20, 255}, color.RGBA{20, 20, 220, 255}
	put := func(key string, c color.Color) api.PutRes {
		body := &api.PutReqApplicationOctetStream{Data: picture(c)}
		return must(client.Put(ctx, body, api.PutParams{Key: key, Tag: []string{"price=49.90"}}))
	}
	_, created := put("shoes//1", blue).(*api.PutCreated)
	expect("a new key gets 201", created, true)
	_, replaced := put("shoes//1", red).(*api.PutOK)
	expect("a known key gets 200", replaced, true)
	put("shoes/2", blue)
	edit := &api.TagEdit{Tags: api.NewOptTagEditTags(api.TagEditTags{"size": jx.Raw("[38, 39]")})}
	tagged := must(client.TagKey(ctx, edit, api.TagKeyParams{Key: "shoes/2"}))
	expect("tag names", len(tagged.Tags), 2)

	byText := must(client.Search(ctx, api.SearchParams{
		Q: api.NewOptString("red"), Where: []string{"price<50"},
		Explain: api.NewOptBool(true), Palette: api.NewOptInt64(3),
	}))
	expect("the best hit for red", byText.Hits[0].Key.Value, "shoes//1")
	form := &api.SearchWithFilesReqMultipartFormData{Like: []ogen.MultipartFile{{Name: "a.png", File: picture(blue)}}}
	byPicture := must(client.SearchWithFiles(ctx, form, api.SearchWithFilesParams{}))
	expect("the best hit for a blue picture", byPicture.Hits[0].Key.Value, "shoes/2")
	thumbnail := must(client.Thumbnail(ctx, api.ThumbnailParams{ID: tagged.ID}))
	_, isJPEG := thumbnail.(*api.ThumbnailOKImageJpeg)
	expect("the thumbnail is a JPEG", isJPEG, true)

	expect("counted", must(client.Counts(ctx, api.CountsParams{Tag: []string{"size"}})).Pictures, int64(2))
	expect("colors", len(must(client.Palette(ctx, api.PaletteParams{})).Colors), 2)
	expect("uploads", must(client.Status(ctx)).Uploads, int64(2))
	must(client.Methods(ctx))
	must(client.Progress(ctx))
	must(client.Duplicates(ctx, api.DuplicatesParams{}))
	must(client.Describe(ctx, api.DescribeParams{Key: []string{"shoes/2"}}))

	expect("deleted", must(client.DeleteKey(ctx, api.DeleteKeyParams{Key: "shoes/2"})).Deleted, int64(1))
	_, err := client.GetKey(ctx, api.GetKeyParams{Key: "shoes/2"})
	failure, failed := errors.AsType[*api.FailureStatusCode](err)
	expect("a deleted key gets 404", failed && failure.StatusCode == 404, true)
}
