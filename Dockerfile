FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -tags nodynamic -trimpath -o /out/huedex ./cmd/huedex \
 && go run ./internal/app/packaging /out \
 && mkdir /out/data

FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /out/huedex /usr/local/bin/
COPY --from=build /src/LICENSE /out/THIRD-PARTY-NOTICES.txt /usr/share/doc/huedex/
COPY --from=build --chown=nonroot:nonroot /out/data /data
ENV HUEDEX_INDEX=/data/index XDG_CACHE_HOME=/data/cache
VOLUME /data
EXPOSE 7483
ENTRYPOINT ["/usr/local/bin/huedex"]
CMD ["serve", "--addr", ":7483", "--no-open"]
