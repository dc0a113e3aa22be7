#!/bin/sh
# Fails if a tracked file seems to hold a secret. Mark a false alarm with `pragma: allowlist secret`.
set -eu

# The keyword detector is off because code that guards secrets has to name them. The one excluded
# line is the public key that fixes the extension's id.
git ls-files -z -- . ':!tests' ':!*/vendor/*' |
  xargs -0 detect-secrets-hook --no-verify --disable-plugin KeywordDetector \
    --exclude-lines '"key": "MIIB'

# Tests invent passwords and tokens on purpose, so there only the formats of real services count.
git ls-files -z -- tests | xargs -0 detect-secrets-hook --no-verify \
  --disable-plugin KeywordDetector --disable-plugin BasicAuthDetector \
  --disable-plugin JwtTokenDetector --disable-plugin Base64HighEntropyString \
  --disable-plugin HexHighEntropyString
