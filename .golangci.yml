version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - intrange
    - lll
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
  settings:
    errcheck:
      exclude-functions:
        - (io.Closer).Close
    misspell:
      locale: US
      # Queries accept British spelling.
      ignore-rules: [colour, colours, colourful, colourless, grey, greyscale, centre]
  exclusions:
    presets: [std-error-handling]
    rules:
      # The description of a kernel reads best when operations need no prefix.
      - path: _asm\.go$
        linters: [revive, staticcheck]
        text: dot.imports|package-comments
formatters:
  enable: [gofmt, goimports]
