declare module "fs-native-extensions" {
  /** Takes an exclusive lock on an open file, if no one else holds one. */
  export function tryLock(fd: number): boolean;
}
