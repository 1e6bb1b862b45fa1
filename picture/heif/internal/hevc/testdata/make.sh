#!/bin/sh
# Makes the streams in this folder with x265, and sums.txt with what FFmpeg and libde265 decode from those
# and from the random streams of the tests. Both have faults in rare tools, so a test must equal either.
#
# For a larger trial, run it in another folder with a size, a picture and a number of random streams:
#     make.sh 1000x750 photo.jpg 200 && go test PACKAGE -streams $PWD -random 200
set -e
size=${1:-76x68}
input="-f lavfi -i testsrc2=size=152x136,noise=alls=9:all_seed=1"
[ -z "$2" ] || input="-i $2"

encode() {
  # shellcheck disable=SC2086 # The input is several arguments.
  ffmpeg -v error -y $input -s "$size" -frames:v 1 -pix_fmt "$2" -c:v libx265 \
    -x265-params "log-level=error:info=0:$3" "$1.hevc"
}
encode plain yuv420p qp=30
encode coarse yuv420p qp=46:deblock=3,-2:cbqpoffs=4:crqpoffs=-5:signhide=0
encode varied yuv420p crf=24:aq-strength=3:qg-size=8:ctu=32:tu-intra-depth=3:scaling-list=default
encode sliced yuv420p qp=34:ctu=16:slices=3:tskip=1:rdoq-level=2:strong-intra-smoothing=0
encode buffered yuv420p bitrate=300:vbv-bufsize=300:vbv-maxrate=300:hrd=1:sar=2:chromaloc=1:wpp=0
encode smooth yuv420p qp=51:min-cu-size=32:ctu=32
encode lossless gray lossless=1
encode deep-422 yuv422p10le qp=32:tu-intra-depth=2
encode deep-444 yuv444p12le qp=28:cu-lossless=1:tskip=1:tu-intra-depth=2

work=$(mktemp -d)
go test -C "$(dirname "$0")/.." -run Random -write "$work" -random "${3:-16}"
for stream in *.hevc "$work"/*.hevc; do
  ffmpeg -v fatal -y -flags unaligned -i "$stream" -f rawvideo "$work/ffmpeg.yuv"
  libde265-dec265 -q -o "$work/libde265.yuv" "$stream" 2>/dev/null
  md5sum "$work"/*.yuv | sed "s|\([^ ]*\).*|$(basename "$stream") \1|" | uniq
done > sums.txt
rm -r "$work"
