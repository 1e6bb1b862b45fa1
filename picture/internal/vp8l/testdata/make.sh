#!/bin/sh
# Draws pictures that need each transform, the color cache and copies, and encodes them.
# Needs ImageMagick and cwebp.
set -e
convert -seed 1 -size 67x45 plasma: -blur 0x1 \( -size 67x14 pattern:bricks \) -append -depth 8 PNG24:drawn.png
cwebp -quiet -z 9 drawn.png -o photo.webp
cwebp -quiet -z 0 drawn.png -o quick.webp
convert drawn.png \( +clone -flop -colorspace gray \) -alpha off -compose CopyOpacity -composite PNG32:- | cwebp -quiet -z 6 -o alpha.webp -- -
for colors in 2 4 13 200; do
	convert drawn.png -colors $colors PNG24:- | cwebp -quiet -z 9 -o palette-$colors.webp -- -
done
rm drawn.png
