#!/bin/sh
# Writes the samples of the formats that Go cannot encode, here and in ../heif/testdata.
# Needs ImageMagick, vips, cwebp, dwebp, img2webp, heif-enc, avifenc and GNU sed.
set -e
convert -size 48x32 \( xc:'#c83228' xc:'#28a03c' +append \) \( xc:'#2846d2' xc:'#e6dc50' +append \) -append -strip PNG24:quarters.png
convert quarters.png -alpha set -region 48x32+48+32 -alpha transparent +region -strip PNG32:holed.png

cwebp -quiet -q 90 quarters.png -o lossy.webp
cwebp -quiet -q 90 -exact holed.png -o holed.webp
cwebp -quiet -lossless quarters.png -o lossless.webp
convert -seed 1 -size 256x192 plasma: -depth 8 PPM:- | cwebp -quiet -q 30 -o plasma.webp -- -
dwebp -quiet -nofilter -nofancy plasma.webp -ppm -o - | convert - -scale 32x24 -strip PNG24:plasma-unfiltered.png

convert quarters.png -compress lzw -depth 16 -define tiff:endian=msb lzw16.tif
convert quarters.png -compress lzw -define tiff:tile-geometry=64x48 tiled.tif
convert quarters.png -type truecolor -compress zip -interlace plane -define tiff:rows-per-strip=24 planar.tif
convert quarters.png -type palette -compress rle palette.tif
convert quarters.png -colorspace cmyk -compress zip cmyk.tif
convert quarters.png -type truecolor -compress jpeg -quality 95 -define tiff:rows-per-strip=16 jpeg.tif
convert quarters.png -colorspace cmyk -compress jpeg -quality 95 jpeg-cmyk.tif
convert holed.png -compress jpeg -quality 95 jpeg-holed.tif
convert quarters.png -colorspace ycbcr -compress jpeg -quality 95 jpeg-ycbcr.tif
convert quarters.png -type truecolor -compress lzw -define tiff:fill-order=lsb reversed.tif
convert quarters.png -colorspace gray -ordered-dither o4x4 -compress group4 group4.tif
convert group4.tif -compress fax -define tiff:rows-per-strip=24 group3.tif
convert group4.tif -compress fax -define tiff:fill-order=lsb group3-reversed.tif
convert group4.tif -strip PNG24:dithered.png
convert holed.png -compress zip -define tiff:alpha=associated holed.tif
convert quarters.png -interlace png -strip PNG24:interlaced.png
convert quarters.png -type palette -compress rle BMP3:runs.bmp
convert quarters.png \( -seed 1 -size 96x64 plasma: -blur 0x4 -colorspace gray -normalize \) -alpha off -compose CopyOpacity -composite -depth 8 PNG32:- |
	cwebp -quiet -alpha_filter best -o veiled.webp -- -

out=../heif/testdata
frame=0
for pixels in 'red red red red' 'red lime red red' 'red red blue blue' 'lime red none none'; do
	convert $(printf 'xc:%s ' $pixels) +append PNG32:frame$((frame += 1)).png
done
img2webp -lossless -min_size frame?.png -o moving.webp
rm frame?.png
convert -size 2x1 xc:red xc:lime xc:blue -type truecolor -depth 8 pages.tif
vips tiffsave quarters.png pyramid.tif --pyramid --tile --tile-width 32 --tile-height 32 --compression deflate
heif-enc -q 80 -t 48 quarters.png -o $out/quarters.heic
plane() { # channel, lowest and highest level in percent, scale
	convert quarters.png -colorspace Rec709YCbCr -channel "$1" -separate +channel +level "$2" -scale "$3" -depth 8 GRAY:-
}
{
	printf 'YUV4MPEG2 W96 H64 F1:1\nFRAME\n'
	plane R 6.27%,92.16% 100%
	plane G 6.27%,94.12% 50%
	plane B 6.27%,94.12% 50%
} >video.y4m
heif-enc -q 80 -p x265:range=limited -p x265:colormatrix=bt709 video.y4m -o $out/video-range.heic
heif-enc -q 80 holed.png -o $out/holed.heic
heif-enc -A -q 80 quarters.png -o $out/quarters.avif
heif-enc -A -q 80 holed.png -o $out/holed.avif
convert quarters.png -resize 95x63! -depth 16 PNG48:odd.png
heif-enc -q 80 -b 10 odd.png -o $out/odd-10-bit.heic
convert quarters.png -colorspace gray -type grayscale -define png:color-type=0 -depth 8 gray.png
heif-enc -q 80 gray.png -o $out/gray.heic
convert gray.png -define png:color-type=0 -define png:bit-depth=16 gray.png
heif-enc -q 80 -b 10 gray.png -o $out/gray-10-bit.heic
heif-enc -q 80 -p chroma=444 quarters.png -o $out/full-chroma.heic
avifenc -s 8 quarters.png holed.png $out/moving.avif
avifenc -s 8 --cicp 12/13/6 quarters.png $out/p3.avif
avifenc -s 8 --cicp 12/13/6 quarters.png holed.png $out/p3-moving.avif
LC_ALL=C sed '0,/meta/s//free/; 0,/avifavis/s//avisavis/' $out/moving.avif >$out/only-moving.avif # no still picture
convert -size 4096x4096 xc:gray50 -depth 8 PNG24:large.png
avifenc -s 10 -y 444 -d 10 large.png $out/large.avif
rm video.y4m odd.png gray.png large.png

# Two samples need particular programs. xyb.jpg is quarters.png in the XYB of JPEG XL, with the
# profile (CC0) that `cjpegli --xyb` embeds. draft-level.avif is a flat 8000x6000 picture from
# `avifenc -s 10 -y 420` with libaom 3.6.0.
