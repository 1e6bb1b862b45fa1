#!/bin/sh
# Draws the test pictures, with ImageMagick and libjpeg-turbo. Files that share
# the part of their name before a hyphen hold the same coefficients.
set -eu
cd "$(dirname "$0")"
draw() { convert -seed 3 -size 139x101 plasma:teal-orange -fill navy -draw 'circle 40,40 60,55' -depth 8 "$@"; }
draw ppm:- | cjpeg -quality 85 -sample 2x2 >420.jpg
draw ppm:- | cjpeg -quality 100 -sample 2x1 >422.jpg
draw ppm:- | cjpeg -quality 60 -sample 4x1 >411.jpg
draw ppm:- | cjpeg -quality 60 -rgb >rgb.jpg
draw ppm:- | cjpeg -quality 5 -grayscale >gray.jpg
draw -colorspace CMYK -quality 60 ycck.jpg
jpegtran -progressive 420.jpg >420-progressive.jpg
jpegtran -progressive -restart 5B 420.jpg >420-progressive-restarts.jpg
jpegtran -restart 1 420.jpg >420-restarts.jpg
echo '0; 1; 2;' | jpegtran -optimize -scans /dev/stdin 420.jpg >420-separate.jpg
jpegtran -progressive 422.jpg >422-progressive.jpg
jpegtran -progressive gray.jpg >gray-progressive.jpg
