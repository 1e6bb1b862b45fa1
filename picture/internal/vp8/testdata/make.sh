#!/bin/sh
# Draws a picture with flat, smooth and noisy parts, and encodes it in several ways.
# Needs ImageMagick and cwebp.
set -e
convert -seed 1 -size 99x40 plasma: \( xc:white -fill red -draw 'circle 60,20 70,30' \) \( -size 99x21 xc: +noise Random \) -append -depth 8 drawn.ppm
cwebp -quiet -q 75 drawn.ppm -o normal.webp
cwebp -quiet -q 5 -f 100 -sharpness 0 -m 1 drawn.ppm -o coarse.webp
cwebp -quiet -q 100 -segments 1 drawn.ppm -o fine.webp
cwebp -quiet -q 40 -nostrong -sharpness 3 drawn.ppm -o simple.webp
cwebp -quiet -q 20 -f 100 -sharpness 6 -m 2 drawn.ppm -o sharp.webp
cwebp -quiet -resize 1 1 drawn.ppm -o dot.webp
rm drawn.ppm
