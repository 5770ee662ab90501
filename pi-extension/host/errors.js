// The error kinds of docs/host-interface.md.

/** @type {Record<string, string | undefined>} */
const KIND_BY_CODE = {
  ENOENT: "not-found",
  EEXIST: "exists",
  EACCES: "denied",
  EPERM: "denied",
  EROFS: "read-only",
  ENOSPC: "no-space",
  EDQUOT: "no-space",
  EISDIR: "is-directory",
  ENOTDIR: "not-directory",
  ENOTEMPTY: "not-empty",
  ENAMETOOLONG: "name-too-long",
  ABORT_ERR: "aborted",
};

// libuv has no name for a full quota. These are its numbers.
/** @type {Record<string, number | undefined>} */
const QUOTA_ERRNO = { linux: -122, darwin: -69, freebsd: -69 };

/** A failure that the host finds itself, rather than the system. */
export class Refusal extends Error {
  /**
   * @param {string} kind
   * @param {string} message
   */
  constructor(kind, message) {
    super(message);
    this.kind = kind;
  }
}

/** The guest stopped without a result. */
export class Trap extends Error {
  /** @param {string} reason */
  constructor(reason) {
    super(`the core stopped unexpectedly: ${reason}`);
    this.reason = reason;
  }
}

export const aborted = () => new Refusal("aborted", "the call was aborted");

/** @param {number} limit */
export const tooLarge = (limit) => new Refusal("too-large", `more than ${limit} bytes`);

/** @param {unknown} error */
export const codeOf = (error) => /** @type {NodeJS.ErrnoException} */ (error).code;

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * The reply of a primitive that failed.
 * @param {unknown} error
 */
export const failure = (error) => [kindOf(error), messageOf(error)];

/** @param {unknown} error */
function kindOf(error) {
  if (error instanceof Refusal) return error.kind;
  const { code = "", errno = 0 } = /** @type {NodeJS.ErrnoException} */ (error);
  return KIND_BY_CODE[code] ?? (errno === QUOTA_ERRNO[process.platform] ? "no-space" : "io");
}
