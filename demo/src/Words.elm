module Words exposing (scramble, word)

{-| Made-up data that is the same on every run.
-}

import Array exposing (Array)


syllables : Array String
syllables =
    Array.fromList (String.words "ka lé mo ri san vö tu el an bra dí nor sa ul mi çe ta ño ve gar li os ha zé")


scramble : Int -> Int
scramble seed =
    modBy 2147483647 (modBy 2147483647 ((seed + 1) * (seed + 7) * 48271) * 16807)


word : Int -> Int -> String
word length seed =
    List.range 1 length
        |> List.filterMap (\place -> Array.get (modBy (Array.length syllables) (scramble seed // (29 ^ place))) syllables)
        |> String.concat
        |> capitalise


capitalise : String -> String
capitalise text =
    String.toUpper (String.left 1 text) ++ String.dropLeft 1 text
