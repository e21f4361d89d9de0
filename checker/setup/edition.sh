# shellcheck shell=bash
# Makes it safe to unpack a later student edition over an earlier one. Sourced by build.sh.
# An edition lists its files in edition.txt. The build folder keeps the part of that list that it
# was built from.
# shellcheck disable=SC2154

is_edition() { grep -qs ' checker/support/' "$root/edition.txt"; }

program_in_edition() {
  tr -d '\r' <"$root/edition.txt" | grep -E '^\S+ (checker/|CMakeLists|common/.*\.h)'
}

is_built_from_this_edition() {
  ! is_edition || { [[ -f $build/edition ]] && cmp -s "$build/edition" <(program_in_edition); }
}

adopt_edition() {
  if is_built_from_this_edition; then return; fi
  # The build takes every source file that it finds, so those of the earlier edition must go.
  local file aside=$root/.warplab/replaced/earlier-program
  while IFS= read -r file; do
    mkdir -p "$aside/$(dirname "$file")"
    mv "$root/$file" "$aside/$file"
  done < <(cd "$root" && find checker -type f | grep -vxFf <(program_in_edition | cut -d ' ' -f 2-))
  find "$root/checker" -type d -empty -delete
  # Unpacked files keep their dates, so a changed file may look older than what was built from it.
  if [[ -d $build/checker ]]; then
    find "$build/checker" \( -name '*.o' -o -name '*.gch' \) -delete
  fi
  rm -f "$build"/*.stamp
  program_in_edition >"$build/edition"
}
