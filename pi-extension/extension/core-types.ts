// Generated from the Go declarations: go test ./core/front/cli -update

/** Each command's result. The envelope's data is that and CliWarned. */
export interface Results {
  "next": NextResult;
  "packet": PacketResult;
  "verify": VerifyVerified | VerifyRetired | VerifyListed;
  "review record": AuditVerdictRecorded | AuditPassRecorded;
  "review reopen": AuditReopened;
  "worktree open": WorktreeOpened;
  "worktree merge": WorktreeMerged | WorktreeConflicted;
  "worktree clean": WorktreeCleaned;
  "records commit": RecordsCommitted;
  "records restore": RecordsRestored;
  "close": ClosingClosed;
  "status": StatusResult;
  "graph": StatusDrawing;
  "approve": ApproveSpecApproved | ApprovePlanApproved;
  "structure": StructureStructured;
  "log init": ProgressStarted | ProgressResumed;
  "log update": ProgressTaskMoved | ProgressPhaseMoved | ProgressCorrected;
  "log handoff": ClosingHandedOff;
  "log close": ClosingLogClosed;
  "log relink": ProgressRelinked;
  "abandon": ProgressAbandoned;
  "check": CheckChecked;
  "lifecycle status": DeliveryJournalStatus;
  "lifecycle trust": DeliveryApproval;
  "lifecycle drain": DeliveryDrained;
  "lifecycle retry": DeliveryResolved;
  "lifecycle skip": DeliveryResolved;
  "lifecycle transition": ApproveTransitioned;
  "lifecycle repair": LifecycleRepaired;
  "lifecycle migrate": LifecycleMigrated;
  "meta get": LifecycleMetaField;
  "meta set": LifecycleMetaField;
  "new": DocumentStarted;
  "guide": MemoryMergedGuide;
  "doctor": DoctorDiagnosis;
  "setup-extensions": DoctorInstallation;
  "edu": EducationShownProfile | EducationChangedProfile | EducationNewProfile;
  "brand colors": BrandPalette;
  "brand contrast": BrandLegibility;
  "brand type": BrandTypeScale;
  "hook": HookResult;
  "enterprise install": DelegateRelayed;
  "enterprise uninstall": DelegateRelayed;
  "enterprise preflight": DelegateRelayed;
  "enterprise consent-push": DelegateRelayed;
  "enterprise publish-phase": DelegateRelayed;
  "mode": DelegateRelayed;
  "mode init": DelegateRelayed;
  "format": DelegateRelayed;
  "reconcile": ReconcileReconciled;
  "scaffold": ScaffoldTemplates;
  "completion": ApiCompletion;
  "guard": GuardResult;
  "report": ReportResult;
}

export type ApiCompletion = {
  text: string;
};

export type ApproveKind = "spec" | "plan";

export type ApprovePlanApproved = {
  kind: ApproveKind;
  file: string;
  status: string;
  sha256: string;
  taskCount: number;
  executionFlow: string;
};

export type ApproveSpecApproved = {
  event_id: string;
  plan_id: string;
  "type": string;
  revision: number;
  status: string;
  plan_dir: string | null;
  dispatch: EmitDispatch;
  replayed: boolean;
  superseded: string[];
  next_actions: EmitNextAction[];
  kind: ApproveKind;
  file: string;
  sha256: string;
};

export type ApproveTransitioned = {
  event_id: string;
  plan_id: string;
  "type": string;
  revision: number;
  status: string;
  plan_dir: string | null;
  dispatch: EmitDispatch;
  replayed: boolean;
  superseded: string[];
  next_actions: EmitNextAction[];
};

export type AuditFinding = {
  id: string;
  severity: string;
  description: string;
  location?: string;
};

export type AuditPassRecorded = {
  planDir: string;
  phaseKey: string;
  file: string;
  status: string;
  skipped: boolean;
  reviewedSha: string;
  byUser: string | null;
  findings: AuditFinding[];
  blocks?: boolean;
  roundsLeft: number;
  checkpoint: boolean;
};

export type AuditReopened = {
  planDir: string;
  subject: string;
  recoveryWindow: number;
};

export type AuditVerdictRecorded = {
  planDir: string;
  taskId: string;
  file: string;
  overall: string;
  cycle: number;
  reviewedSha: string;
  byUser: string | null;
  findings: AuditFinding[];
  blocks?: boolean;
  roundsLeft: number;
  checkpoint: boolean;
};

export type BrandLegibility = {
  ratio: number;
  needed: number;
  passes: boolean;
  suggestion: BrandReadableText | null;
};

export type BrandPalette = {
  scales: BrandScales;
};

export type BrandReadableText = {
  hex: string;
  ratio: number;
};

export type BrandScales = {
  primary: BrandShade[];
  neutral: BrandShade[];
  success: BrandShade[];
  warning: BrandShade[];
  error: BrandShade[];
  info: BrandShade[];
};

export type BrandShade = {
  shade: number;
  oklch: string;
  hex: string;
  text: string;
  contrast: number;
};

export type BrandSize = {
  name: string;
  step: number;
  px: number;
  rem: number;
};

export type BrandTypeScale = {
  sizes: BrandSize[];
};

export type ChangeBranch = {
  from: string | null;
  created: string | null;
  switched: boolean;
  status: ChangeBranchStatus;
};

export type ChangeBranchStatus = "created" | "adopted" | "none";

export type CheckChecked = {
  plans: number;
  specs: number;
  errorCount: number;
  warningCount: number;
  findings: DiagShown[];
  fixed: string[];
  skipped: string[];
  skipReason: string | null;
};

export type CliEnvelope = {
  ok: boolean;
  command: string;
  cliVersion: string;
  contract: number;
  data: unknown;
  error: CliFailure | null;
};

export type CliFailure = {
  code: string;
  message: string;
  details: CliFailureDetails;
};

export type CliFailureDetails = {
  paths?: string[];
  consequence?: string;
  plans?: string[];
  unmatched?: string[];
  worktrees?: string[];
  path?: string;
  branch?: string;
  sha?: string;
  operation?: string;
  event_id?: string;
  revision?: number;
  lifecycle_committed?: boolean;
  dispatch_deferred?: boolean;
  deliveries?: unknown;
  wait_ms?: number;
  final?: boolean;
  decision?: DecisionID;
  question?: string;
  grant?: string;
  findings: DiagShown[];
};

export type CliWarned = {
  warnings: DiagShown[];
};

export type ClosingCloseOutcome = "PHASE_ADVANCED" | "NEXT_PHASE_READY" | "CLOSED" | "ALREADY_CLOSED";

export type ClosingClosed = {
  planDir: string;
  result: ClosingCloseOutcome;
  phaseKey: string | null;
  closeout: string;
  handoff: ClosingHandover | null;
  close: ClosingClosedPlan | null;
  next_actions: EmitNextAction[];
};

export type ClosingClosedPlan = {
  planDir: string;
  logPath: string;
  status: string;
  dateStarted: string | null;
  dateCompleted: string | null;
  phaseCount: number;
  event: EmitEventSummary | null;
  dispatch: EmitDispatch;
  branch?: ChangeBranch;
};

export type ClosingHandedOff = {
  planDir: string;
  phaseFile: string;
  phaseKey: string;
  snapshot: ClosingSectionCopy;
  steps: ClosingHandoffSteps;
  event: EmitEventSummary | null;
  dispatch: EmitDispatch;
  branch: ChangeBranch;
  commit: ClosingHandoffCommit;
  next_phase: ClosingNextPhase | null;
  warnings: DiagShown[];
  next_actions: EmitNextAction[];
};

export type ClosingHandoffCommit = {
  sha: string | null;
  paths: string[];
  skipped: string[];
};

export type ClosingHandoffSteps = {
  snapshot: ClosingStepOutcome;
  event: ClosingStepOutcome;
  commit: ClosingStepOutcome;
  branch: ChangeBranchStatus;
};

export type ClosingHandover = {
  planDir: string;
  phaseFile: string;
  phaseKey: string;
  snapshot: ClosingSectionCopy;
  steps: ClosingHandoffSteps;
  event: EmitEventSummary | null;
  dispatch: EmitDispatch;
  branch: ChangeBranch;
  commit: ClosingHandoffCommit;
  next_phase: ClosingNextPhase | null;
};

export type ClosingLogClosed = {
  planDir: string;
  logPath: string;
  status: string;
  dateStarted: string | null;
  dateCompleted: string | null;
  phaseCount: number;
  event: EmitEventSummary | null;
  dispatch: EmitDispatch;
  next_actions: EmitNextAction[];
  warnings: DiagShown[];
  branch?: ChangeBranch;
};

export type ClosingNextPhase = {
  phase_key: string;
  branch: string;
  base_branch: string;
};

export type ClosingSectionCopy = {
  path: string;
  sha256: string;
};

export type ClosingStepOutcome = "written" | "committed" | "verified" | "replayed" | "already" | "skipped";

export type Decision = {
  id: DecisionID;
  question: string;
};

export type DecisionAsked = {
  id: DecisionID;
  question: string;
  grant: string;
};

export type DecisionID = "abandon" | "amend" | "approve" | "close" | "delete" | "education" | "install" | "no-commit" | "pass" | "profile" | "push" | "recovery" | "relink" | "reset" | "retire" | "skip-event" | "start" | "trust" | "unblock";

export type DelegateRelayed = {
  [key: string]: unknown;
};

export type Delivery = {
  event_id: string;
  revision: number;
  status: string;
  deferred: boolean;
  blocked_by_gap?: boolean;
  reason?: DeliveryReason;
  lease_expires_at?: string;
  error?: DeliveryFailure;
  next_attempt_at?: string;
  cause?: string;
  notices?: DeliveryNotice[];
};

export type DeliveryAdapterStatus = {
  registered: boolean;
  trusted: boolean;
  code: string | null;
};

export type DeliveryApproval = {
  root: string;
  trusted: boolean;
  argv?: string[];
  events?: string[];
  record?: string;
};

export type DeliveryDrained = {
  plan_id: string;
  revision: number;
  deliveries: Delivery[];
  gaps: DeliveryGap[];
};

export type DeliveryEventStatus = {
  event_id: string;
  plan_id: string;
  "type": string;
  revision: number;
  status: string;
  occurred_at: string | null;
  [key: string]: unknown;
};

export type DeliveryFailure = {
  code: string;
  retryable: boolean;
  message: string;
  attempts?: number;
};

export type DeliveryGap = {
  plan_id: string;
  blocked_revision: number;
  missing_predecessor: number;
  next_step: string;
};

export type DeliveryJournalStatus = {
  plan_id: string;
  revision: number;
  state: Record<string, unknown> | null;
  adapter: DeliveryAdapterStatus;
  undelivered: number;
  events: DeliveryEventStatus[];
};

export type DeliveryNotice = {
  code: string;
  message: string;
};

export type DeliveryReason = "settled-earlier" | "terminal" | "retry-backoff" | "adapter-unavailable" | "handoff-unfinished" | "claim-held";

export type DeliveryResolved = {
  event_id: string;
  plan_id: string;
  "type": string;
  revision: number;
  status: string;
};

export type DiagSeverity = "error" | "warning";

export type DiagShown = {
  code?: string;
  paths?: string[];
  consequence?: string;
  plans?: string[];
  unmatched?: string[];
  worktrees?: string[];
  path?: string;
  branch?: string;
  sha?: string;
  operation?: string;
  event_id?: string;
  revision?: number;
  lifecycle_committed?: boolean;
  dispatch_deferred?: boolean;
  deliveries?: unknown;
  wait_ms?: number;
  final?: boolean;
  rule: string;
  severity: DiagSeverity;
  file: string | null;
  line: number | null;
  column: number | null;
  message: string;
  fix: string;
  source?: string;
  related?: DiagShownNote[];
};

export type DiagShownNote = {
  file: string | null;
  line: number | null;
  column: number | null;
  message: string;
};

export type DoctorCheck = {
  name: string;
  status: DoctorHealth;
  message: string;
  fix: string | null;
};

export type DoctorDiagnosis = {
  ok: boolean;
  required: DoctorExtension[];
  recommended: DoctorExtension[];
  missingRequired: string[];
  missingRecommended: string[];
  checks: DoctorCheck[];
};

export type DoctorExtension = {
  name: string;
  installed: boolean;
};

export type DoctorHealth = "ok" | "warn" | "fail";

export type DoctorInstallation = {
  ok: boolean;
  installed: string[];
  skipped: string[];
  failed: string[];
  unconfirmed: string[];
};

export type DocumentKind = "pitch" | "spec" | "plan" | "research" | "learning";

export type DocumentStarted = {
  kind: DocumentKind;
  file: string;
  dir: string;
  created: boolean;
};

export type EducationChange = {
  key: string;
  skill?: string;
  from: unknown;
  to: unknown;
  direction?: EducationDirection;
};

export type EducationChangedProfile = {
  education: boolean;
  profile_schema: number | null;
  teaching_mode: string | null;
  journal: boolean | null;
  skills: Record<string, unknown> | null;
  source: string | null;
  changed: boolean;
  wrote: string[];
  changes: EducationChange[];
};

export type EducationDirection = "added" | "removed" | "more_guidance" | "less_guidance";

export type EducationInitAction = "created" | "reset";

export type EducationNewProfile = {
  education: boolean;
  profile_schema: number | null;
  teaching_mode: string | null;
  journal: boolean | null;
  skills: Record<string, unknown> | null;
  source: string | null;
  wrote: string[];
  action: EducationInitAction;
};

export type EducationShownProfile = {
  education: boolean;
  profile_schema: number | null;
  teaching_mode: string | null;
  journal: boolean | null;
  skills: Record<string, unknown> | null;
  source: string | null;
  suggestions: EducationSuggestion[];
};

export type EducationSuggestion = {
  skill: string;
  from: string;
  to: string;
  reason: string;
};

export type EmitDispatch = {
  attempted: boolean;
  deferred: boolean;
  reason: EmitDispatchReason;
};

export type EmitDispatchReason = "no-transition" | "no-adapter-registration" | "adapter-registered";

export type EmitEventSummary = {
  event_id: string;
  plan_id: string;
  "type": string;
  revision: number;
  status: string;
};

export type EmitNextAction = {
  required: boolean;
  command: string;
  reason: string;
};

export type ExeclogMatcher = "patch-id" | "user";

export type ExeclogRelink = {
  from: string;
  to: string;
  "for": string;
  by: ExeclogMatcher;
  date: string;
  reason?: string;
  files?: string[];
  file_count?: number;
  onto?: string;
  forked_at?: string;
  parts?: string[];
};

export type GuardAction = "allow" | "deny" | "ask";

export type GuardResult = {
  action: GuardAction;
  reason: string | null;
  decisions: DecisionAsked[];
};

export type HookOutput = {
  hookEventName: string;
  additionalContext?: string;
  permissionDecision?: GuardAction;
  permissionDecisionReason?: string;
  updatedInput?: Record<string, unknown>;
};

export type HookResult = {
  hookSpecificOutput?: HookOutput;
};

export type LifecycleMetaField = {
  dir: string;
  metaPath: string;
  field: string;
  value: unknown;
};

export type LifecycleMigrated = {
  plan_id: string;
  revision: number;
  event_count: number;
  created: boolean;
  idempotent: boolean;
  usable: boolean;
};

export type LifecycleRepaired = {
  plan_id: string;
  plan_dir: string;
  log_path: string;
  revision: number;
  journal_length: number;
  changes: string[];
};

export type MemoryGuideAction = "created" | "updated" | "unchanged";

export type MemoryMergedGuide = {
  file: string;
  action: MemoryGuideAction;
  wrote: string[];
};

export type NextAlternative = {
  kind: StepAlternativeKind;
  when: string;
  command: string;
  args: string[];
};

export type NextCommand = {
  command: string;
  args: string[];
};

export type NextResult = {
  planDir: string | null;
  state: StepState;
  phase: number | null;
  ready: string[];
  group: string[];
  steps: NextStep[];
  hint?: string;
};

export type NextStep = {
  kind: StepKind;
  subject: string | null;
  summary: string;
  command: string | null;
  args: string[] | null;
  role?: StepRole;
  then?: NextCommand;
  otherwise?: NextAlternative[];
  decision?: Decision;
  findings?: DiagShown[];
};

export type PacketOutcome = "DONE" | "DONE_WITH_CONCERNS" | "NEEDS_CONTEXT" | "BLOCKED";

export type PacketRange = {
  base: string | null;
  head: string;
  commits: string[];
  files: string[];
  command: string;
};

export type PacketResult = {
  planDir: string;
  taskId?: string;
  phaseKey?: string;
  role: StepRole;
  dir: string;
  sha?: string;
  "range"?: PacketRange;
  prompt: string;
  questions: ReviewQuestion[];
};

export type PlanReason = "opt-in" | "publishes" | "vague-label" | "not-a-test" | "stray-section";

export type ProgressAbandoned = {
  planDir: string;
  logPath: string;
  oldStatus: string;
  status: string;
  reason: string | null;
};

export type ProgressBranchMode = "stacked" | "none";

export type ProgressBranchStrategy = {
  mode: ProgressBranchMode;
  source: ProgressStrategySource;
};

export type ProgressCorrected = {
  planDir: string;
  phaseFile: string;
  level: ProgressLevel;
  correction: ProgressCorrection;
};

export type ProgressCorrection = {
  sha: string;
  files: string[];
  affectedTasks: string[];
  bleed: string[];
  skipped?: boolean;
  idempotent?: boolean;
};

export type ProgressLevel = "task" | "phase" | "correction";

export type ProgressPhaseMoved = {
  planDir: string;
  phaseFile: string;
  level: ProgressLevel;
  oldStatus: string;
  newStatus: string;
  event: EmitEventSummary | null;
  dispatch: EmitDispatch;
  phases: Record<string, unknown>[];
  next_actions?: EmitNextAction[];
};

export type ProgressRelinked = {
  planDir: string;
  dryRun: boolean;
  relinks: ExeclogRelink[];
  unmatched: string[];
};

export type ProgressResumed = {
  planDir: string;
  logPath: string;
  migrated: boolean;
  phaseCount: number;
  phases: Record<string, unknown>[];
  duplicateDoneShas: Record<string, Record<string, string[]>> | null;
};

export type ProgressStarted = {
  planDir: string;
  logPath: string;
  planType: string;
  migrated: boolean;
  phaseCount: number;
  phases: Record<string, unknown>[];
  phase_branches: ProgressBranchStrategy;
  branch: ChangeBranch | null;
  warnings: DiagShown[];
  next_actions: EmitNextAction[];
};

export type ProgressStrategySource = "flag" | "registration" | "default";

export type ProgressTaskMoved = {
  planDir: string;
  phaseFile: string;
  level: ProgressLevel;
  taskId: string;
  name: string;
  oldStatus: string;
  newStatus: string;
  doneSha: string | null;
  shaCollision: string[] | null;
  phases: Record<string, unknown>[];
};

export type ReconcileReconciled = {
  resolve: Record<string, unknown>[];
  post: Record<string, unknown>[];
  keep: Record<string, unknown>[];
};

export type RecordsCommitted = {
  planDir: string;
  committed: boolean;
  sha: string | null;
  paths: string[];
};

export type RecordsRestored = {
  dir: string;
  restored: string[];
};

export type ReportResult = {
  outcome: PacketOutcome | null;
  summary: string;
  halts: boolean;
  noteworthy: boolean;
};

export type ReviewQuestion = {
  id: string;
  kind: ReviewQuestionKind;
  text: string;
  answer?: string;
};

export type ReviewQuestionKind = string;

export type ReviewTally = {
  runner: string;
  run: number;
  skipped: number;
  failed: number;
  at_least?: boolean;
};

export type ReviewTrial = {
  result: ReviewTrialResult;
  command?: string;
  reason?: string;
};

export type ReviewTrialResult = "proved" | "passes-without" | "not-tried";

export type ScaffoldTemplates = {
  dir: string;
  dryRun: boolean;
  wrote: string[];
  skipped: string[];
};

export type StatusBlocker = {
  subject: string;
  reason: string | null;
};

export type StatusDrawing = {
  planDir: string;
  criticalPath: string[];
  mermaid: string;
};

export type StatusPhase = {
  order: number;
  file: string;
  status: string;
  pass: string | null;
  byUser: string | null;
  tasks: StatusTask[];
  corrections: Record<string, unknown>[];
};

export type StatusPlan = {
  planId: string;
  planDir: string;
  stage: StatusStage;
  active: boolean;
  tasksDone: number;
  taskCount: number;
  phase: number | null;
  phaseCount: number | null;
  blockers: StatusBlocker[];
  pendingEvents: number;
  phases?: StatusPhase[];
};

export type StatusResult = {
  plans: StatusPlan[];
  brief?: string;
  resumable?: boolean;
};

export type StatusStage = "empty" | "draft" | "approved" | "structured" | "executing" | "review" | "closed" | "abandoned" | "old-pipeline" | "new-pipeline" | "damaged";

export type StatusTask = {
  id: string;
  name: string;
  status: string;
  doneSha: string | null;
  waitsFor: string[];
  reason: string | null;
  verdict: string | null;
  byUser: string | null;
};

export type StepAlternativeKind = "blocked" | "no-change" | "retest" | "retire" | "packet" | "accept";

export type StepKind = "approve" | "structure" | "start" | "open" | "implement" | "learn" | "manual" | "verify" | "audit" | "fix" | "checkpoint" | "merge" | "resolve" | "done" | "clean" | "correction" | "phase-pass" | "skip-pass" | "review" | "close" | "commit" | "drain" | "unblock" | "relink" | "restore" | "attention";

export type StepRole = "implementer" | "auditor" | "phase-pass";

export type StepState = "none" | "ready" | "waiting" | "closed" | "abandoned";

export type StructureAction = "single" | "split";

export type StructureAmendment = {
  added: string[];
  dropped: string[];
  moved: string[];
  dependencies_changed: string[];
  edited: string[];
};

export type StructurePhase = {
  phase: number;
  name: string;
  tasks: string[];
  file: string;
  path: string;
};

export type StructureStructured = {
  feature: string;
  date: string;
  spec: string;
  sha256: string;
  sourceChanged: boolean;
  layoutIncomplete: boolean;
  taskCount: number;
  threshold: number;
  action: StructureAction;
  dryRun: boolean;
  force: boolean;
  reset: boolean;
  logRebuilt: boolean;
  executionFlow: string;
  phaseCount: number;
  depthTable: Record<string, string[]>;
  phases: StructurePhase[];
  planFile: string;
  execPlanDir: string;
  files: string[];
  backups: string[];
  amendment?: StructureAmendment;
};

export type VerifyLeftOut = {
  taskId: string;
  command: string;
  reason: PlanReason;
};

export type VerifyListed = {
  planDir: string;
  dryRun: boolean;
  commands: VerifyTaskCommand[];
  leftOut: VerifyLeftOut[];
};

export type VerifyRetired = {
  planDir: string;
  phaseKey: string;
  retired: string;
};

export type VerifyTaskCommand = {
  taskId: string;
  command: string;
};

export type VerifyTestResult = {
  command: string;
  passed: boolean;
  outcome: string;
  exit: number | null;
  summary: string;
  tests?: ReviewTally;
  reused?: boolean;
  output?: string;
};

export type VerifyVerified = {
  planDir: string;
  taskId?: string;
  phaseKey?: string;
  sha: string;
  dir: string;
  status: string;
  passed: boolean;
  commands: VerifyTestResult[];
  trial?: ReviewTrial;
  leftOut: VerifyLeftOut[];
};

export type WorktreeCleaned = {
  planDir: string;
  removed: string[];
  kept: number;
  deleted?: string[];
};

export type WorktreeConflicted = {
  planDir: string;
  taskId: string;
  merged: boolean;
  conflicts: string[];
};

export type WorktreeMerged = {
  planDir: string;
  phaseFile: string;
  level: ProgressLevel;
  taskId: string;
  name: string;
  oldStatus: string;
  newStatus: string;
  doneSha: string | null;
  shaCollision: string[] | null;
  merged: boolean;
  conflicts: string[];
};

export type WorktreeOpenStatus = "created" | "reattached" | "resumed";

export type WorktreeOpened = {
  planDir: string;
  worktrees: WorktreeOpenedWorktree[];
};

export type WorktreeOpenedWorktree = {
  taskId: string;
  path: string;
  branch: string;
  status: WorktreeOpenStatus;
};
