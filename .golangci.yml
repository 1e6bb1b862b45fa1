version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - intrange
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
      # A generator reads as assembly only when instructions need no prefix.
      - path: internal/kernel/gen/
        linters: [revive, staticcheck]
        text: dot.imports
formatters:
  enable: [gofmt, goimports]
