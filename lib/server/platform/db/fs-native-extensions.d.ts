/** Exclusive locks on open files. The kernel holds them, and frees them when the file is closed or its process dies. */
declare module "fs-native-extensions" {
  export function tryLock(fd: number): boolean;
  export function waitForLock(fd: number): Promise<void>;
  export function unlock(fd: number): void;
}
