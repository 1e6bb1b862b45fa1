version: 2
project_name: huedex

before:
  hooks:
    - go run ./internal/app/packaging .packaging

builds:
  - main: ./cmd/huedex
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    # Without this tag, the AVIF package looks for a system library.
    tags: [nodynamic]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/huedex/huedex/internal/app/cli.version=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    wrap_in_directory: true
    files:
      - README.md
      - LICENSE
      - ARCHITECTURE.md
      - CHANGELOG.md
      - docs
      - { src: .packaging/THIRD-PARTY-NOTICES.txt, strip_parent: true }
      - { src: .packaging/completions/*, dst: completions }
      - { src: .packaging/man/*, dst: man }

nfpms:
  - formats: [deb]
    description: Search pictures by color
    homepage: https://github.com/huedex/huedex
    maintainer: The huedex authors
    license: MIT
    section: graphics
    contents:
      - { src: .packaging/completions/huedex.bash, dst: /usr/share/bash-completion/completions/huedex }
      - { src: .packaging/completions/_huedex, dst: /usr/share/zsh/vendor-completions/_huedex }
      - { src: .packaging/completions/huedex.fish, dst: /usr/share/fish/vendor_completions.d/huedex.fish }
      - { src: .packaging/man/*, dst: /usr/share/man/man1/ }
      - { src: .packaging/THIRD-PARTY-NOTICES.txt, dst: /usr/share/doc/huedex/THIRD-PARTY-NOTICES.txt }
      - { src: LICENSE, dst: /usr/share/doc/huedex/copyright }
      - { src: docs/*.md, dst: /usr/share/doc/huedex/ }

changelog:
  disable: true
