module Fuzzy exposing (matches)

{-| Forgiving search.
-}


{-| Whether the text holds the query's letters in order, allowing one of them to be a typo.
-}
matches : String -> String -> Bool
matches query text =
    search 1 (codes query) (codes text)


codes : String -> List Int
codes text =
    String.foldr (\letter rest -> Char.toCode letter :: rest) [] (String.toLower text)


search : Int -> List Int -> List Int -> Bool
search typos query text =
    case query of
        [] ->
            True

        letter :: rest ->
            case after letter text of
                Just remaining ->
                    search typos rest remaining || (typos > 0 && search (typos - 1) rest text)

                Nothing ->
                    typos > 0 && search (typos - 1) rest text


after : Int -> List Int -> Maybe (List Int)
after letter text =
    case text of
        [] ->
            Nothing

        first :: rest ->
            if first - letter == 0 then
                Just rest

            else
                after letter rest
