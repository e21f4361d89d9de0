// sobel.cu, for Oclgrind.
__constant int c_mask[9] = {-1, 0, 1, -2, 0, 2, -1, 0, 1};

__kernel void sobel(__global const uchar* in, __global uchar* out, int side) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  int sum = 0;
  for (int j = -1; j <= 1; ++j) {
    for (int i = -1; i <= 1; ++i) {
      if (x + i >= 0 && x + i < side && y + j >= 0 && y + j < side) {
        sum += c_mask[3 * j + i + 4] * in[(y + j) * side + x + i];
      }
    }
  }
  out[y * side + x] = min(abs(sum), 255u);
}
