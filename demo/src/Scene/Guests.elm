module Scene.Guests exposing (Flags, Model, Msg, init, update, view)

{-| A guest list that is quick with the data that it is tried with. Its lists come as flags, as a server's would.
-}

import Html exposing (Html, button, div, li, span, text, ul)
import Html.Attributes exposing (class, id)
import Html.Events exposing (onClick)


type alias Flags =
    { invited : List String, replied : List String }


type alias Model =
    { invited : List String, replied : List String, silent : Maybe (List String) }


type Msg
    = Checked


init : Flags -> Model
init { invited, replied } =
    { invited = invited, replied = replied, silent = Nothing }


update : Msg -> Model -> Model
update Checked model =
    { model | silent = Just (yetToReply model.replied model.invited) }


yetToReply : List String -> List String -> List String
yetToReply replied invited =
    List.filter (\guest -> not (List.member guest replied)) invited


view : Model -> Html Msg
view model =
    div []
        [ div [ class "controls" ]
            [ button [ id "check", class "primary", onClick Checked ] [ text "Who has not replied?" ]
            , span [ class "count" ] [ text (status model) ]
            ]
        , ul [] (List.map (\guest -> li [] [ text guest ]) (List.take 8 (Maybe.withDefault [] model.silent)))
        ]


status : Model -> String
status model =
    let
        invited : String
        invited =
            String.fromInt (List.length model.invited) ++ " guests"
    in
    case model.silent of
        Just silent ->
            String.fromInt (List.length silent) ++ " of " ++ invited ++ ", among them:"

        Nothing ->
            invited
