/**
 * Every limit that steers a finding or a piece of advice, with its reason. The build gives C++ the same ones, as
 * `limit::kLeastGain` and so on. Shares and gains are from 0 to 1.
 */
export const LIMITS = {
  // Which points and steps are inspected

  /** Each takes a second or more, and people read only the first few findings. */
  maxPoints: 8,
  /** A visit with less work than this cannot hold a saving of `leastSavingMs`. */
  leastWorkMs: 1,
  /** A Msg is often cheap, and costly only now and then, so this many of its latest visits are looked at. */
  visitsToJudgeWork: 16,
  /** Two visits show what is done every time. One Msg often undoes what it did the time before. */
  leastVisits: 2,
  /** More are taken while they are cheap, since short steps are timed less exactly. */
  mostVisits: 4,
  /** Visits are alike while the work of one is within this factor of the other's. */
  alikeWork: 4,
  /** The latest visits are inspected, unless the calls of others are nearer to the mean by this share of it. */
  moreTypical: 0.05,
  /** A fix is also run on so many steps of the action's other Msgs: the longest in which its definition was called. */
  maxStepsAlongside: 3,
  /** A burst of messages is timed on so many of them, which is half of all the steps that are kept. */
  maxStepsOfBurst: 64,
  /** A point's actions are told from this many of its latest visits. Older ones are no longer kept anyway. */
  visitsToJudgeActions: 256,
  /** 400 ticks of Chromium's clock, which is enough to tell a share to within a point. */
  enoughWorkMs: 40,
  /** A frame or the start-up can hold any number of steps, and each is run again many times. */
  maxSteps: 12,
  /** The costliest of the app's functions are watched. Parsing more would delay the first finding. */
  maxFunctions: 400,

  // What the lab may do on the page without being asked, where no task may take 50 ms

  /** A step takes up to four times as long while it is watched. */
  quickStepMs: 10,
  /** A copy is evaluated in one task, at about 15 MB a second. */
  smallSourceBytes: 500_000,
  /** So many nodes are built, styled and laid out in about 20 ms. */
  smallTreeNodes: 800,
  /** After a long animation, nobody wants to wait for a worker to play all of it, if the page may do the work. */
  longestBacklogMs: 30_000,

  // Which patches `fix` keeps, by their work on a tape

  /** A patch that saves less of every action is not worth its review. */
  leastWorkGain: 0.05,
  /** A hoist moves work into the start-up, and a `lazy` that misses adds some. All of that may be this share of the gain. */
  mostLossOfGain: 0.5,

  // What is said of more data

  /** A shorter list is more likely a fixed one, such as the months, than data. */
  leastDataItems: 16,
  /** Such lists are still taken where a tape has no longer one. Fewer items give too few sizes to fit. */
  fewestDataItems: 8,
  /** Each list takes a playing of its own, to tell which actions grow with it. */
  maxDataPlaces: 8,
  /** Beyond this, no fit of sizes that span a factor of 16 says anything. */
  maxScale: 1000,
  /** A function whose measured work lies further from its fit follows no law that could be extended. */
  poorFit: 0.06,
  /** An action gets no figure if such functions would do more of its work. */
  mostPoorlyFitted: 0.2,
  /** A function with this much of an action's work gives the action its order, and is worth a fix. */
  leadingShare: 0.1,
  /** The time of a unit of work differs by this factor between functions, and between a cold and a warm JIT. */
  timeSpread: 2,
  /** Chromium's stack of 984 KB, in words. */
  stackWords: 125_952,
  /** Firefox and Safari, and code that a JIT has optimized, go up to so many times as deep. */
  deeperStacks: 4,
  /** People notice a wait from here on. */
  noticedMs: 100,

  // What the lab hands to the rules

  /** A call with less of its steps' time cannot reach `leastGain`, even with its diff (see `viewWithDiff`). */
  leastShare: 0.015,
  /** A view beside one that could be lazy is looked at from here on. The tracing's own cost blurs such small shares. */
  leastSiblingShare: 0.005,
  /** Below this, a figure beside a line of the source would be noise. */
  leastListedShare: 0.005,
  /** About three screens of source. Each is saved with the profile. */
  maxListedCalls: 150,
  /** A library's call is named after the call inside it that takes most of its time. */
  dominantShare: 0.5,
  /** A value that is the same in no more of the calls than this is of no use as an input. */
  familiarShare: 0.5,
  /** One that is the same this often is not followed further: nothing that is made from it could do much better. */
  steadyShare: 0.95,
  /** A value that is passed to a lazy view is worked out in every draw, so it may take only this much of that view. */
  mostLiftedShare: 0.4,
  /** Two fixes overlap if one takes away most of the other's calls. */
  overlapShare: 0.5,
  /** Telling whether a value is used takes a run of its own, so it must be able to come near `leastGain`. */
  leastUnusedShare: 0.04,
  /** For the same reason, only the costliest values of a step are tried. */
  maxUnusedTried: 5,
  /** Patching fewer rows than this takes well under a millisecond, with keys or without. */
  leastRows: 20,
  /** Half of `leastScanLength`, so that the rule and not the gathering decides. */
  leastScanCalls: 16,
  /** A filter that keeps more of its list, or a map that changes more, does real work and is no search. */
  searchKeeps: 0.2,

  // What the rules take for waste

  /** The most that a view's diff, and elm-css's styles, multiply its own time by. It only decides what is timed. */
  viewWithDiff: 4,
  /** A `lazy` on a function that exists is preferred to a new one around it, if it saves this much as well. */
  mostOfView: 0.75,
  /** A view with less of its draw makes a poor finding alone, and is timed together with others like it. */
  minorShare: 0.15,
  /** So are this many views in one definition, whatever their shares. */
  leastSiblings: 3,
  /** A patch of more views than this is too long to review. */
  maxSiblings: 12,
  /** elm-ui and elm-css give each lazy view a `<style>`. With more, restyling costs what the views save. */
  maxLazySheets: 32,
  /** `Html.Lazy` ends at `lazy8`. */
  mostLazyOfHtml: 8,
  /** `Element.Lazy` ends at `lazy5`. */
  mostLazyOfElmUi: 5,
  /** `Html.Styled.Lazy` ends at `lazy7`. */
  mostLazyOfElmCss: 7,
  /** If fewer rows move, keys cost about as much in diff as they save in patches. */
  leastMovedShare: 0.25,
  /** Keeping a result is not advised if plain waste inside it is most of its time. */
  rootCauseShare: 0.5,
  /** Nobody keeps a result for each row of a list in the model. */
  maxKeptResults: 4,
  /** Below this, walking a list is about as quick as looking in a `Set`. */
  leastScanLength: 32,
  /** `List.member` compares through `==`, which is slow enough that a `Set` can win from here on. */
  leastSetLength: 8,
  /** Fewer may be chance, as when a search finds the same rows twice. */
  leastIdleMessages: 3,
  /** An app's own sheets and a few lazy views stay below this. One for each row does not. */
  manySheets: 50,
  /** Timing a draw that restyles for longer would freeze the page, so its gain stays a bound. */
  longestControlMs: 400,
  /** One layout is no waste, and a second is within the error of timing one. */
  leastForcedLayouts: 3,
  /** Chromium reports a script's end a little after the end of Elm's task in it. */
  sameScriptMs: 5,
  /** Two events in one frame are chance. */
  leastForcedDraws: 2,
  /** Fewer messages between two draws cost little more than one batch would. */
  leastUnbatched: 100,
  /** With fewer blocks, too much of the page is in those that are on screen. */
  leastBlocks: 12,
  /** Text nodes that could be joined are named if they are this much of the page. */
  notableTexts: 0.15,
  /** A smaller page is laid out and painted within a frame on ordinary hardware. */
  largeDomNodes: 3000,
  /** What a screen shows of a list, with some to spare. */
  rowsInView: 100,
  /** A frame at 60 Hz. Showing fewer rows changes the app, so it must save at least that. */
  longFrameMs: 16,
  /** For the same reason, and because its gain is only a bound. */
  leastGainOfLargeDom: 0.3,

  // What becomes a finding

  /** For one point. Each takes half a second or more to time. */
  maxSuspects: 8,
  /** An action with less of the time that people waited gets only so many, so that the search is over sooner. */
  minorAction: 0.1,
  maxSuspectsOfMinor: 3,
  /** Reasons are kept for the costliest candidates of a point, and saved with the profile. */
  maxPassedOver: 8,
  /** The helpers of one view mostly share a reason, and would crowd out the others. */
  maxWithOneReason: 3,
  /** A fix is not timed if this many times its gain in work would still be too little. Work misses some native code. */
  workUnderstates: 3,
  /** Less cannot be told from noise, and is not worth a change to the code. */
  leastGain: 0.05,
  /** Nobody can feel less. */
  leastSavingMs: 1,
  /** A cache adds state, which must be kept right ever after. */
  leastGainOfCache: 0.15,
  /** An idle Msg keeps nobody waiting, so it counts by the share of the thread that it takes. */
  leastThreadShare: 0.05,
  /** One that comes rarely still counts if its draw is much of its cost. */
  leastGainOfRareIdle: 0.3,
  /** If more of a Msg's draws are idle, not sending it is the fix for all that they redo. */
  mostDrawsIdle: 0.5,
  /** Two steps of which a fix saves shares of work this near each other tell the same, so only one is timed. */
  alikeSaving: 0.03,
  /** A fix whose timings leave a wider margin is timed again, once the others have had their turn. */
  wideMargin: 0.06,
  /** On a busy machine the margin may never narrow. */
  maxTrials: 3,

  // From timings to a gain, for findings and for Verify

  /** A run that takes this many times its median has paid for other runs' garbage, and counts as that long. */
  longestRun: 1.5,
  /** With fewer rounds, leaving one out would widen the interval by more than it corrects. */
  roundsToDropOne: 6,
  /** Painting cannot be timed. This share is taken to shrink as layout does: see the `findings` benchmark. */
  paintThatShrinks: 0.3,
  /** What `content-visibility` skips is not painted either, but each frame has costs of its own. */
  paintThatIsSkipped: 0.9,
  /** A JIT's versions of one program differ by up to 5 points, so a copy differs from the app however often it is timed. */
  unlikeTheApp: 0.045,
  /** Where a burst falls between two frames is chance, and moves its gain by this much of it. */
  burstSpread: 0.2,
  /** Verify runs each in six versions of the code, many times over. */
  maxVerifiedSteps: 8,
  /** It takes no more steps of a kind once one run of them all is this long. */
  enoughVerifiedMs: 150,
  /** Verify can run only `update` and `view` again, so most of the function's time must lie there. */
  neededCoverage: 0.8,

  // What is said of the curves

  /** Waste is said to lie behind a wait if its action gains less than this part of what its own Msg does. */
  hiddenShare: 0.25,
  /** Two loads of one build differ by up to this much, as a JIT compiles each differently: see the `findings` benchmark. */
  pageSpread: 0.25,
  /** A verdict is one or two sentences. */
  maxSuggestions: 2,
  /** A smaller gain is within the error of the replay. */
  worthSaying: 0.02,
  /** A function that gains nearly as much as its caller is the more useful one to name. */
  nearlyAsMuch: 0.7,
  /** A function with this much of the time is one that a plain profiler would point at. */
  hotShare: 0.25,
  /** It is called a decoy if it gains less than this part of what its share promises. */
  decoyReturn: 0.2,
  /** With fewer, the 95% interval is over 1.4 times as wide as it is for many. */
  fewVisits: 5,
  /** A visit of fewer ticks of the clock may be off by a fifth. */
  ticksForTrust: 5,
  /** A verdict names a second part of the time if it is this much of the whole. */
  notableShare: 0.15,
  /** A start-up that takes this long is worth a verdict before the app has been used. */
  slowStartUpMs: 500,
  /** Half a frame at 60 Hz. Within this, no speed-up can be felt. */
  instantMs: 8,
} as const;
